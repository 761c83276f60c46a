#include "capture/build_records.h"

#include "support/command.h"
#include "support/error.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

namespace cureduce::capture {
namespace {

bool holds(const fs::path& file, llvm::StringRef text) {
  const auto content = llvm::MemoryBuffer::getFile(file.string(), false, false);
  return content && (*content)->getBuffer().contains(text);
}

/// A record names programs to run, such as the host compiler, so a stranger's does not count.
bool isOwnedLike(const fs::path& record, const fs::path& built) {
  llvm::sys::fs::file_status own;
  llvm::sys::fs::file_status other;
  return !llvm::sys::fs::status(record.string(), own) &&
         !llvm::sys::fs::status(built.string(), other) && own.getUser() == other.getUser();
}

/// The nearest first. setuptools builds in a folder such as `build/temp.linux-x86_64`.
std::vector<fs::path> recordsAround(const fs::path& built) {
  std::vector<fs::path> records;
  for (fs::path above = built; above.has_relative_path();) {
    above = above.parent_path();
    std::vector<fs::path> folders{above, above / "build"};
    std::error_code absent;
    for (const fs::path& folder : fs::directory_iterator(above / "build", absent))
      if (folder.filename().string().starts_with("temp"))
        folders.push_back(folder);
    for (const fs::path& folder : folders)
      for (const char* name : {"compile_commands.json", "build.ninja"})
        if (isOwnedLike(folder / name, built))
          records.push_back(folder / name);
  }
  return records;
}

fs::path objectOf(const CompileCommand& command) {
  const auto option = llvm::find_if(command.words, [](const std::string& word) {
    return word == "-o" || word == "--output-file";
  });
  return command.folder / (command.words.end() - option > 1
                               ? fs::path(option[1])
                               : command.source().filename().replace_extension(".o"));
}

bool compilesWithNvcc(const CompileCommand& command) {
  return llvm::any_of(
             command.words,
             [](const fs::path& word) { return word.filename().string().starts_with("nvcc"); }) &&
         llvm::any_of(command.words,
                      [](const std::string& word) { return word == "-c" || word == "-dc"; });
}

/// nvcc registers each relocatable unit under a name with that of its source.
bool isLinkedInto(const fs::path& built, const CompileCommand& command) {
  std::string name = command.source().filename();
  std::ranges::replace_if(name, std::not_fn(llvm::isAlnum), '_');
  return holds(built, fmt::format("_{}_{}_", name.size(), name));
}

} // namespace

const std::vector<CompileCommand>& BuildRecords::commandsOf(const fs::path& record) {
  const auto [entry, isNew] = commands_.try_emplace(record);
  try {
    if (isNew)
      entry->second =
          commandsIn(record.extension() == ".json"
                         ? readFile(record)
                         : runCommand({"ninja", "-t", "compdb"}, record.parent_path()).output,
                     record);
  } catch (const Error& error) {
    // The record may be of another build altogether.
    if (error.status() == ExitStatus::Interrupted)
      throw;
  }
  std::erase_if(entry->second, std::not_fn(compilesWithNvcc));
  return entry->second;
}

std::vector<BuiltKernel> BuildRecords::find(const std::set<std::string>& loadedFiles,
                                            const std::string& symbol) {
  const std::string name = symbol + '\0';
  for (const fs::path built : loadedFiles)
    for (const fs::path& record : recordsAround(built)) {
      const std::vector<CompileCommand>& commands = commandsOf(record);
      if (commands.empty() || !holds(built, name))
        continue;
      std::vector<BuiltKernel> found;
      for (const CompileCommand& command : commands) {
        if (!holds(objectOf(command), name))
          continue;
        BuiltKernel& kernel =
            found.emplace_back(command, std::vector<std::string>{command.source()}, record);
        for (const CompileCommand& other : commands)
          if (llvm::is_contained(command.flags(), "-rdc=true") && isLinkedInto(built, other) &&
              !llvm::is_contained(kernel.sources, other.source()))
            kernel.sources.push_back(other.source());
      }
      if (!found.empty())
        return found;
    }
  return {};
}

void preferThoseWith(std::vector<BuiltKernel>& kernels, llvm::StringRef image) {
  const auto hasImage = [&](const BuiltKernel& kernel) {
    return holds(objectOf(kernel.command), image);
  };
  if (llvm::any_of(kernels, hasImage))
    std::erase_if(kernels, std::not_fn(hasImage));
}

} // namespace cureduce::capture
