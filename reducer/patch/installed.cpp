#include "reducer/patch/installed.h"

#include "kernel/case_file/trust.h"

#include <llvm/ADT/STLExtras.h>

namespace cureduce {
namespace {

/// All below a folder of such a name is a package manager's.
constexpr std::array managedFolders{"site-packages", "dist-packages", "vcpkg_installed",
                                    "_deps",         ".conan",        ".conan2"};
/// What stands beside `include` in a prefix that libraries were installed to.
constexpr std::array signsOfPrefix{"conda-meta",  ".spack",        "lib/cmake",      "lib64/cmake",
                                   "share/cmake", "lib/pkgconfig", "lib64/pkgconfig"};

bool isPrefix(const fs::path& folder) {
  std::error_code unreadable;
  return llvm::any_of(signsOfPrefix,
                      [&](const char* sign) { return fs::exists(folder / sign, unreadable); });
}

} // namespace

bool isInstalled(const fs::path& file, const fs::path& source,
                 const std::vector<fs::path>& systemFolders) {
  // A folder that holds the user's source too is the user's project, whatever else it looks like.
  const auto holdsOnlyFile = [&](const fs::path& folder) {
    return liesWithin(file, folder) && !liesWithin(source, folder);
  };
  for (fs::path folder = file.parent_path(); folder.has_filename(); folder = folder.parent_path()) {
    const fs::path parent = folder.parent_path();
    if (llvm::is_contained(managedFolders, folder.filename().string()))
      return true;
    if (folder.filename() == "include" &&
        (parent == "/usr" || parent == "/usr/local" || (isPrefix(parent) && holdsOnlyFile(parent))))
      return true;
  }
  return llvm::any_of(systemFolders, holdsOnlyFile);
}

} // namespace cureduce
