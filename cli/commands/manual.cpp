// cureduce manual

#include "cli/command.h"
#include "cli/usage/outline.h"

namespace cureduce::cli {

void addManual(Program& program) {
  const auto print = [&program](const Common&) {
    fmt::print("{}", manualPageOf(outlineOf(program.definition())));
    return ExitStatus::Done;
  };
  hideCommonOptions(program.add("manual", "Print the manual page, for `man -l -`", print));
}

} // namespace cureduce::cli
