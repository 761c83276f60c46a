#include "frontend/parse/shared_preambles.h"

#include "support/error.h"
#include "support/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <llvm/Support/xxhash.h>
#include <map>
#include <sys/file.h>

namespace cureduce::frontend {
namespace {

constexpr const char* extension = ".pch";

std::optional<fs::path> sharedFolder;

/// A queue meets ever new headers. Another worker may remove the same file.
void removeOldest() {
  constexpr std::size_t mostFiles = 12;
  std::multimap<fs::file_time_type, fs::path> files;
  std::error_code gone;
  for (const fs::directory_entry& file : fs::directory_iterator(*sharedFolder))
    if (file.path().extension() == extension)
      files.emplace(file.last_write_time(gone), file.path());
  if (files.size() > mostFiles)
    fs::remove(files.begin()->second, gone);
}

} // namespace

void sharePreamblesIn(fs::path folder) { sharedFolder = std::move(folder); }

std::unique_ptr<llvm::MemoryBuffer> sharedPreamble(std::string_view key,
                                                   const std::function<std::string()>& make) {
  if (!sharedFolder)
    return llvm::MemoryBuffer::getMemBufferCopy(make());
  const std::string path = *sharedFolder / std::to_string(llvm::xxh3_64bits(key));
  // The file appears whole or not at all, so a lock that fails only costs time.
  const Descriptor lock = openDescriptor(path + ".lock", O_RDWR | O_CREAT);
  flock(lock.number(), LOCK_EX);
  if (auto made = llvm::MemoryBuffer::getFile(path + extension))
    return std::move(*made);
  const std::string content = make();
  const std::string draft = fmt::format("{}.{}", path, getpid());
  try {
    writeFile(draft, content);
    fs::rename(draft, path + extension);
    removeOldest();
  } catch (const Error&) {
    // The room that is left is of more use to the compilers.
    fs::remove(draft);
  }
  return llvm::MemoryBuffer::getMemBufferCopy(content);
}

} // namespace cureduce::frontend
