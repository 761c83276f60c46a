// cureduce completion

#include "cli/usage/completion.h"

#include "cli/command.h"

namespace cureduce::cli {

void addCompletion(Program& program) {
  const auto shell = std::make_shared<std::string>();
  const auto typed = std::make_shared<std::vector<std::string>>();
  const auto print = [&program, shell, typed](const Common&) {
    fmt::print("{}", typed->empty() ? std::string(completionScripts.at(*shell))
                                    : offersFor(outlineOf(program.definition()), *typed));
    return ExitStatus::Done;
  };
  CLI::App& command =
      hideCommonOptions(program.add("completion", "Print a shell's completion script", print));
  addOption(command, "SHELL", "bash|fish|zsh", *shell, "As in: source <(cureduce completion bash)")
      ->check(CLI::IsMember(completionScripts))
      ->required();
  // The scripts pass what the user has typed.
  command.add_option("WORDS", *typed)->group("");
}

} // namespace cureduce::cli
