#include "support/files.h"

#include "support/error.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <llvm/Support/MemoryBuffer.h>

namespace cureduce {

std::string readFile(const fs::path& path) {
  const auto buffer = llvm::MemoryBuffer::getFile(path.string());
  if (!buffer)
    fail(ExitStatus::BadInput, "cannot read {}: {}", path.string(), buffer.getError().message());
  return (*buffer)->getBuffer().str();
}

void writeFile(const fs::path& path, std::string_view content) {
  std::ofstream file(path, std::ios::binary);
  file << content;
  file.close();
  if (!file)
    fail(ExitStatus::Lacking, "cannot write {}: {}", path.string(), std::strerror(errno));
}

TemporaryFolder::TemporaryFolder(const fs::path& prefix) {
  std::string name = prefix.string() + "-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    fail(ExitStatus::Lacking, "cannot create a folder in {}: {}", prefix.parent_path().string(),
         std::strerror(errno));
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

} // namespace cureduce
