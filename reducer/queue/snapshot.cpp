#include "reducer/queue/snapshot.h"

#include "kernel/trust.h"

namespace cureduce {
namespace {

constexpr llvm::StringLiteral usersPrefix = "original/";

/// Relative, and never with a `..`.
std::string nameInSnapshot(const fs::path& file, const fs::path& folder) {
  return liesWithin(file, folder) ? fs::relative(file, folder)
                                  : "outside" / fs::canonical(file).relative_path();
}

} // namespace

Snapshot takeSnapshot(Workshop& workshop, const fs::path& path, const Choices& choices) {
  if (!choices.trusted && path.extension() == ".cu")
    fail(ExitStatus::BadInput, "{} is a program, which would have to run; {}", path.string(),
         needsTrust);
  LoadedCase loaded = loadCase(workshop, path, choices);
  const fs::path folder = fs::absolute(loaded.caseFile).parent_path();
  Files usersFiles;
  for (std::string& file : loaded.kernelCase.source.files) {
    if (!fs::is_regular_file(file) || !(choices.trusted || liesWithin(file, folder)))
      continue;
    const std::string name = nameInSnapshot(file, folder);
    usersFiles[usersPrefix.str() + name] = readFile(file);
    file = name;
  }

  Snapshot snapshot{storedFilesOf(loaded.kernelCase, workshop.signatureOf(loaded.kernelCase))};
  snapshot.files.merge(usersFiles);
  std::string digests;
  for (const auto& [name, content] : snapshot.files)
    digests += name + digestOf(content);
  snapshot.digest = digestOf(digests);
  return snapshot;
}

LoadedCase loadSnapshot(Workshop& workshop, const Files& files, const fs::path& folder,
                        const Choices& choices) {
  Files flat;
  for (const auto& [name, content] : files)
    if (llvm::StringRef rest = name; rest.consume_front(usersPrefix)) {
      const fs::path file = folder / rest.str();
      std::error_code reportedOnWriting;
      fs::create_directories(file.parent_path(), reportedOnWriting);
      writeFile(file, content);
    } else {
      flat.emplace(name, content);
    }
  Case kernelCase = restoreCase(workshop, flat);
  for (std::string& file : kernelCase.source.files)
    if (files.contains(usersPrefix.str() + file))
      file = folder / file;
  return adoptCase(workshop, std::move(kernelCase), folder / "case.toml", choices);
}

} // namespace cureduce
