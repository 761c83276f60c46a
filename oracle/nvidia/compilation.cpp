#include "oracle/nvidia/compilation.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace cureduce {
namespace {

/// Without quoted names and numbers, which change as a case shrinks.
std::string generalised(llvm::StringRef message) {
  static const llvm::Regex particular("'[^']*'|0x[0-9a-fA-F]+|[0-9]+");
  std::string text = message.trim().str();
  while (particular.match(text))
    text = particular.sub("_", text);
  return text;
}

} // namespace

Compilation failedCompilation(std::string log) {
  static const llvm::Regex internalError(
      "(internal (compiler )?error|died due to signal|segmentation fault|LLVM ERROR|"
      "assertion failed|NVRTC_ERROR_INTERNAL_ERROR).*",
      llvm::Regex::IgnoreCase | llvm::Regex::Newline);
  Compilation compilation{Compilation::Status::Rejected};
  for (const llvm::StringRef line : llvm::split(log, '\n')) {
    // Indented lines and static assertions quote the user's source, which may say anything.
    llvm::SmallVector<llvm::StringRef> match;
    if (!line.starts_with("  ") && !line.contains("static assertion") &&
        internalError.match(line, &match)) {
      compilation = {.status = Compilation::Status::Crashed, .crash = generalised(match[0])};
      break;
    }
  }
  compilation.log = std::move(log);
  return compilation;
}

} // namespace cureduce
