#include "oracle/nvidia/compilation.h"

#include "kernel/case/symbols.h"
#include "ptx/outline.h"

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

/// Without the user's words, which may say anything. Source lines are indented, and a diagnostic
/// that passes a message on, as for `static_assert` or `[[deprecated]]`, runs up to an empty line.
std::vector<llvm::StringRef> compilersOwnLinesIn(llvm::StringRef log) {
  static const llvm::Regex passesOn(R"(\([0-9]+\): (warning|remark|.*static assertion|.*#error))");
  std::vector<llvm::StringRef> lines;
  bool inMessage = false;
  for (const llvm::StringRef line : llvm::split(log, '\n')) {
    inMessage = !line.empty() && (inMessage || passesOn.match(line));
    if (!inMessage && !line.starts_with("  "))
      lines.push_back(line);
  }
  return lines;
}

} // namespace

void findVariables(Module& module, std::span<const Variable> variables) try {
  if (variables.empty())
    return;
  const ptx::Outline outline = ptx::readOutline(module.ptx);
  std::multimap<std::string, std::string> symbols;
  for (const llvm::StringRef symbol : outline.variables.keys())
    symbols.emplace(variableNameOf(symbol.str()), symbol);
  for (const Variable& variable : variables)
    if (const std::string name = variableNameOf(variable.symbol); symbols.count(name) == 1)
      module.globalSymbols.emplace(variable.name, symbols.find(name)->second);
} catch (const ptx::Unreadable&) {
  // Such a module may still be wanted for its text, or for a crash of ptxas.
  return;
}

Compilation failedCompilation(std::string log) {
  static const llvm::Regex internalError(
      "(internal (compiler )?error|died due to signal|segmentation fault|LLVM ERROR|"
      "assertion failed|NVRTC_ERROR_INTERNAL_ERROR).*",
      llvm::Regex::IgnoreCase | llvm::Regex::Newline);
  Compilation compilation{Compilation::Status::Rejected};
  for (const llvm::StringRef line : compilersOwnLinesIn(log))
    if (llvm::SmallVector<llvm::StringRef> match; internalError.match(line, &match)) {
      compilation = {.status = Compilation::Status::Crashed, .crash = generalised(match[0])};
      break;
    }
  compilation.log = std::move(log);
  return compilation;
}

bool wasKilled(const Compilation& compilation) {
  // The C library says "(Killed)", and nvcc "(Kill signal)".
  return llvm::StringRef(compilation.crash).contains("(Kill");
}

} // namespace cureduce
