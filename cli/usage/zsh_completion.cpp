#include "cli/usage/completion.h"
#include "support/shell.h"

namespace cureduce::cli {
namespace {

/// zsh either loads the file as the function's body, or the user sources it.
constexpr const char* closing = R"(if [[ $funcstack[1] == _cureduce ]]; then
  _cureduce "$@"
else
  compdef _cureduce cureduce
fi
)";

constexpr const char* parentFunction = R"({name}() {{
  local context state state_descr line
  local -A opt_args
  local -a commands=({commands})
  local -a flags=({options})
  _arguments -S $flags '(-): :->command' '(-)*:: :->rest' && return
  case $state in
    command) _describe command commands ;;
    rest) if (( $+functions[{name}_$words[1]] )); then {name}_$words[1]; else _arguments $flags; fi ;;
  esac
}}

)";

/// Where there is nothing to offer, `_guard` leaves a word that starts with a dash to the options.
std::string actionOf(const Parameter& parameter) {
  if (const std::vector<std::string> choices = parameter.choices(); !choices.empty())
    return fmt::format("({})", fmt::join(choices, " "));
  return parameter.paths() == Paths::Files     ? "_files"
         : parameter.paths() == Paths::Folders ? "_files -/"
                                               : "_guard ^-\\*";
}

std::string withoutSpecialMeaning(std::string_view help) {
  std::string text;
  for (const char letter : help)
    text += fmt::format("{}{}", llvm::StringRef("[]:\\").contains(letter) ? "\\" : "", letter);
  return text;
}

/// As `_arguments` reads them.
std::vector<std::string> optionsOf(const Outline& command) {
  std::vector<std::string> all;
  for (const Parameter& option : command.options)
    for (const std::string& flag : option.flags) {
      const std::string help = withoutSpecialMeaning(option.help);
      all.push_back(option.value.empty()
                        ? fmt::format("{}[{}]", flag, help)
                        : fmt::format("{}{}{}[{}]:{}:{}", option.repeats ? "*" : "", flag,
                                      flag.starts_with("--") ? "=" : "+", help, option.value,
                                      actionOf(option)));
    }
  return all;
}

std::vector<std::string> argumentsOf(const Outline& command) {
  std::vector<std::string> all;
  all.reserve(command.arguments.size());
  for (const Parameter& argument : command.arguments)
    all.push_back(
        fmt::format("{}:{}:{}", argument.repeats ? "*" : "", argument.value, actionOf(argument)));
  return all;
}

std::string oneToALine(const std::vector<std::string>& words) {
  std::string lines;
  for (const std::string& word : words)
    lines += " \\\n    " + shellLine({word});
  return lines;
}

std::string functionOf(const Outline& command) {
  const std::string name = "_" + llvm::join(command.words, "_");
  const std::string options = oneToALine(optionsOf(command));
  if (command.commands.empty())
    return fmt::format("{}() {{\n  _arguments -S{}{}\n}}\n\n", name, options,
                       oneToALine(argumentsOf(command)));
  std::vector<std::string> commands;
  commands.reserve(command.commands.size());
  for (const Outline& inner : command.commands)
    commands.push_back(inner.words.back() + ":" + inner.description);
  return fmt::format(parentFunction, fmt::arg("name", name),
                     fmt::arg("commands", oneToALine(commands)), fmt::arg("options", options));
}

} // namespace

std::string zshCompletionOf(const Outline& program) {
  std::string script = "#compdef cureduce\n\n";
  for (const Outline& command : program.family())
    script += functionOf(command);
  return script + closing;
}

} // namespace cureduce::cli
