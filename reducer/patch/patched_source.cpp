#include "reducer/patch/patched_source.h"

#include "reducer/patch/overlay.h"
#include "toolkit/flags.h"

namespace cureduce {

UserFiles userFilesOf(const Source& original, const UserSource& user, const Toolkit& toolkit) {
  std::vector<fs::path> systemFolders{toolkit.includeFolder()};
  for (const std::string& flag : user.outline.compile.flags)
    if (flag.starts_with("-isystem"))
      systemFolders.emplace_back(pathIn(flag).value());
  return UserFiles(original, systemFolders);
}

std::optional<Source> patchedSource(Workers& workers, const UserSource& user, const Files& edited) {
  const Overlay overlay(edited);
  Case outline = user.outline;
  outline.compile.flags = withPaths(outline.compile.flags, [&](const fs::path& path) {
    return fs::exists(path) ? overlay.reach(path) : path;
  });
  for (std::string& unit : outline.source.files)
    unit = overlay.reach(unit);
  std::vector<std::string> confinedTo;
  if (user.confinedTo)
    confinedTo = {*user.confinedTo, overlay.reach(*user.confinedTo)};
  try {
    return workers.stepZero(overlay.reach(user.path), outline, confinedTo).source;
  } catch (const Error& error) {
    if (error.status() != ExitStatus::BadInput)
      throw;
    return std::nullopt;
  }
}

} // namespace cureduce
