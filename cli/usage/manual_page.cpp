// The manual page, cureduce(1).

#include "cli/usage/outline.h"
#include "cli/usage/overview.h"
#include "support/version.h"

namespace cureduce::cli {
namespace {

constexpr const char* manualHead = R"(.TH CUREDUCE 1 "" "cureduce {version}" "User Commands"
.nh
.ad l
.SH NAME
cureduce, cureduce\-install\-toolkit \- reduce a failing CUDA kernel to a few lines
.SH SYNOPSIS
\fBcureduce\fR COMMAND [OPTIONS] [ARGUMENTS]
.br
\fBcureduce\fR \-\-help | \-\-version
.br
\fBcureduce\-install\-toolkit\fR
.SH DESCRIPTION
{description}.
.PP
A case is one launch of one kernel, with its inputs.
The reference is that kernel, built by Clang with checks and run on an emulator.
The device is the GPU, or else NVIDIA's PTX on the emulator.
A TIME is written 90, 5m, 2h or 30d.
.PP
On a machine with no CUDA, \fBcureduce\-install\-toolkit\fR fetches NVRTC, libdevice, the headers and
nvcc from NVIDIA's own packages into \(ti/.local/share/cureduce. They are under NVIDIA's licence.
)";

constexpr const char* manualTail = R"(.SH SEE ALSO
The guides, the reference pages and the examples are in share/doc/cureduce, under the same prefix as
the program. Start with README.md there.
)";

/// Plain roff would make typographic marks of these, and they could not be copied into a shell.
std::string escaped(std::string_view text) {
  static const std::map<char, std::string> escapes{{'\\', "\\e"},  {'-', "\\-"},   {'\'', "\\(aq"},
                                                   {'`', "\\(ga"}, {'~', "\\(ti"}, {'"', "\\(dq"}};
  std::string roff = text.starts_with('.') ? "\\&" : "";
  for (const char letter : text)
    roff += escapes.contains(letter) ? escapes.at(letter) : std::string(1, letter);
  return roff;
}

std::string item(std::string_view term, std::string_view meaning) {
  return fmt::format(".TP\n\\fB{}\\fR\n{}.\n", escaped(term), escaped(meaning));
}

std::string section(std::string_view title, std::span<const Explained> items) {
  std::string roff = fmt::format(".SH {}\n", title);
  for (const auto& [term, meaning] : items)
    roff += item(term, meaning);
  return roff;
}

std::string commandSection(const Outline& command) {
  std::string roff = fmt::format(".SS \"{} {}\"\n{}.\n", escaped(command.name()),
                                 escaped(command.synopsis()), escaped(command.description));
  for (const Parameter& argument : command.arguments)
    roff += item(argument.label(), argument.help);
  for (const Parameter& option : command.options)
    if (option.group == ownOptions && option.flags.back() != "--help")
      roff += item(option.label(), option.help);
  return roff;
}

/// Each option that commands share is explained once, under its group.
std::string sharedOptionSections(const std::vector<Outline>& commands) {
  std::string roff;
  std::set<std::string> seen;
  for (const Outline& command : commands)
    for (const Parameter& option : command.options) {
      if (option.group == ownOptions || !seen.insert(option.label()).second)
        continue;
      if (seen.insert(option.group).second)
        roff += fmt::format(".SH {}\n", llvm::StringRef(option.group).upper());
      roff += item(option.label(), option.help);
    }
  return roff;
}

} // namespace

std::string manualPageOf(const Outline& program) {
  std::string roff = fmt::format(manualHead, fmt::arg("version", releaseVersion),
                                 fmt::arg("description", escaped(program.description)));
  const std::vector<Outline> commands = program.family();
  roff += ".SH COMMANDS\n";
  for (const Outline& command : commands | std::views::drop(1))
    roff += commandSection(command);
  return roff + sharedOptionSections(commands) + section("EXIT STATUS", exitStatuses) +
         section("ENVIRONMENT", environmentVariables) + section("EXAMPLES", usageExamples) +
         manualTail;
}

} // namespace cureduce::cli
