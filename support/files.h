// Whole files in and out, with errors that name the file.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace cureduce {

namespace fs = std::filesystem;

/// Content by file name.
using Files = std::map<std::string, std::string>;

std::string readFile(const fs::path& path);
void writeFile(const fs::path& path, std::string_view content);

/// A new folder that is removed, with all that it holds, when this object goes.
class TemporaryFolder {
public:
  explicit TemporaryFolder(const fs::path& prefix = fs::temp_directory_path() / "cureduce");
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const fs::path& path() const { return path_; }

private:
  fs::path path_;
};

} // namespace cureduce
