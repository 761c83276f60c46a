#include "reducer/patch/overlay.h"

namespace cureduce {

Overlay::Overlay(const Files& files) {
  for (const auto& [path, content] : files) {
    const fs::path copy = reach(path);
    fs::remove(copy);
    writeFile(copy, content);
  }
}

fs::path Overlay::reach(const fs::path& path) const {
  const fs::path real = fs::weakly_canonical(fs::absolute(path));
  fs::path folder;
  for (const fs::path& part : fs::is_directory(real) ? real : real.parent_path())
    open(folder /= part);
  return root_.path() / "root" / real.relative_path();
}

/// Turns the link to a folder into a folder of links.
void Overlay::open(const fs::path& folder) const {
  const fs::path inside = (root_.path() / "root").concat(folder.native());
  if (fs::is_symlink(inside))
    fs::remove(inside);
  if (!fs::create_directory(inside))
    return;
  std::error_code unreadable;
  for (const fs::path& entry : fs::directory_iterator(folder, unreadable))
    fs::create_symlink(entry, inside / entry.filename());
}

} // namespace cureduce
