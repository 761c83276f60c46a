#include "support/allowed_paths.h"

#include "support/limits.h"

namespace cureduce {

bool liesWithin(const fs::path& path, const fs::path& folder) {
  std::error_code pathError;
  std::error_code folderError;
  const fs::path relative =
      fs::weakly_canonical(fs::absolute(path), pathError)
          .lexically_relative(fs::canonical(folder.empty() ? "." : folder, folderError));
  return !pathError && !folderError && !relative.empty() && *relative.begin() != "..";
}

std::optional<std::string> objectionToReading(const fs::path& file, const fs::path& folder) {
  const auto because = [&](std::string_view cause) {
    return fmt::format("{} {}; {}", file.string(), cause, needsTrust);
  };
  if (!liesWithin(file, folder))
    return because("leads outside the case's folder");
  if (!fs::exists(file))
    return std::nullopt;
  if (!fs::is_regular_file(file))
    return because("is no plain file");
  if (fs::file_size(file) > limits::untrustedFile.most)
    return because("is " + limits::untrustedFile.passed());
  return std::nullopt;
}

} // namespace cureduce
