#include "support/temporary_space.h"

#include "support/error.h"
#include "support/files.h"

#include <cstring>
#include <llvm/ADT/StringExtras.h>

namespace cureduce {

void requireTemporaryFolder() {
  const char* chosen = std::getenv("TMPDIR");
  if (std::error_code error; fs::temp_directory_path(error).empty())
    fail(ExitStatus::Lacking, "cannot keep temporary files in {}; set TMPDIR to a folder: {}",
         chosen != nullptr ? chosen : "the system's folder", error.message());
}

void requireDiskNotAtFault(std::string_view program, std::string_view output) {
  const auto blameDisk = [&](int cause) {
    fail(ExitStatus::Lacking, "{} has no room for its files, which go to TMPDIR ({}): {}", program,
         fs::temp_directory_path().string(), std::strerror(cause));
  };
  // A compiler indents the lines that it quotes from the source.
  for (const llvm::StringRef line : llvm::split(output, '\n'))
    for (const int cause : {ENOSPC, EDQUOT})
      if (!line.starts_with(" ") && line.ends_with(std::strerror(cause)))
        blameDisk(cause);
  constexpr std::uintmax_t leastFreeBytes = 64 << 10;
  // A file system that keeps no count, such as ramfs, has no capacity either.
  if (const fs::space_info space = fs::space(fs::temp_directory_path());
      space.capacity != 0 && space.available < leastFreeBytes)
    blameDisk(ENOSPC);
}

} // namespace cureduce
