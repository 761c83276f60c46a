#include "kernel/case_file/trust.h"

#include "support/error.h"
#include "toolkit/flags.h"
#include "toolkit/flags/table.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Regex.h>

namespace cureduce {
namespace {

using llvm::StringRef;

bool isMacro(StringRef flag) { return flag.starts_with("-D") || flag.starts_with("-U"); }

/// nvcc hands its flags to a shell, and the tools behind it have options that name files.
void requireFitForNvidia(StringRef flag) {
  static const llvm::Regex plain("^[-A-Za-z0-9_=+]+$");
  static const llvm::Regex knownToolOption(
      "^-X(ptxas|cicc)=([0-9]+|true|false|-O[0-4]|--?(opt-level|maxrregcount|maxntid|minnctapersm|"
      "fmad|dlcm|dscm|flcm|fscm|(def|force)-(load|store)-cache|allow-expensive-optimizations|"
      "register-usage-level|disable-optimizer-constants|dont-merge-basicblocks|no-bb-merge|"
      "return-at-end|ret-end|generate-line-info|lineinfo)(=[a-z0-9]+)?)$");
  // Of these, only fixed forms are left after normalising. The host compiler is never a case's own.
  using enum FlagOption::Use;
  if (hasUse(flag, Arch) || hasUse(flag, Host) || hasUse(flag, HostCompiler))
    return;
  if (pathIn(flag) || isMacro(flag) || !plain.match(flag) ||
      (flag.starts_with("-X") && !knownToolOption.match(flag)))
    fail(ExitStatus::BadInput, "the flag {} is not known to be harmless; {}", flag.str(),
         needsTrust);
}

} // namespace

void requireHarmlessSettings(const Case& outline, const std::vector<fs::path>& folders) {
  if (outline.oracle.kind == Oracle::Kind::Script || !outline.oracle.expectedCommand.empty())
    fail(ExitStatus::BadInput, "the oracle runs a command; {}", needsTrust);
  if (!outline.oracle.otherToolkit.empty())
    fail(ExitStatus::BadInput, "other_toolkit loads a library; {}", needsTrust);
  if (!outline.compile.ptxas.empty())
    fail(ExitStatus::BadInput, "the key ptxas runs a program; {}", needsTrust);
  // No flag of ptxas that could do harm is ever accepted.
  if (outline.compile.isPtx())
    return;
  std::ranges::for_each(outline.oracle.otherFlags, requireFitForNvidia);

  // Step zero uses up paths and macros, so only Clang sees those.
  for (const std::string& flag : outline.compile.flags) {
    const std::optional<fs::path> path = pathIn(flag);
    if (!path && !isMacro(flag))
      requireFitForNvidia(flag);
    if (path && path->is_absolute() && llvm::none_of(folders, std::bind_front(liesWithin, *path)))
      fail(ExitStatus::BadInput, "the flag {} leads outside the case's folder; {}", flag,
           needsTrust);
  }
}

} // namespace cureduce
