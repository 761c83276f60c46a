// cureduce completion

#include "cli/usage/completion.h"

#include "cli/command.h"

namespace cureduce::cli {

void addCompletion(Program& program) {
  static const std::map<std::string, std::string (*)(const Outline&)> writers{
      {"bash", bashCompletionOf}, {"fish", fishCompletionOf}, {"zsh", zshCompletionOf}};
  const auto shell = std::make_shared<std::string>();
  const auto print = [&program, shell](const Common&) {
    fmt::print("{}", writers.at(*shell)(outlineOf(program.definition())));
    return ExitStatus::Done;
  };
  hideCommonOptions(program.add("completion", "Print a shell's completion script", print))
      .add_option("SHELL", *shell, "As in: source <(cureduce completion bash)")
      ->option_text(llvm::join(llvm::make_first_range(writers), "|"))
      ->check(CLI::IsMember(writers))
      ->required();
}

} // namespace cureduce::cli
