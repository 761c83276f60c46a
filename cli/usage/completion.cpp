#include "cli/usage/completion.h"

namespace cureduce::cli {

const std::map<std::string, std::string_view> completionScripts{
    {"bash", R"script(_cureduce() {
  local lines
  mapfile -t lines < <(command "${1/#\~/$HOME}" completion bash -- "${COMP_WORDS[@]:1:COMP_CWORD-1}" "$2")
  case $lines in files) compopt -o default ;; folders) compopt -o dirnames ;; esac
  lines=("${lines[@]:1}")
  COMPREPLY=("${lines[@]%%$'\t'*}")
}
complete -F _cureduce cureduce
)script"},
    {"fish", R"script(function __cureduce_offers
    set -l words (commandline -opc) (commandline -ct)""
    command $words[1] completion fish -- $words[2..]
end
complete -c cureduce --no-files -a '(__cureduce_offers)[2..]'
complete -c cureduce -n 'contains files (__cureduce_offers)[1]' --force-files
complete -c cureduce -n 'contains folders (__cureduce_offers)[1]' -a '(__fish_complete_directories)'
)script"},
    {"zsh", R"script(#compdef cureduce
_cureduce() {
  local -a lines=(${(f)"$(command $~words[1] completion zsh -- "${(@)words[2,CURRENT]}")"})
  local -a offers=(${${lines[2,-1]}/$'\t'/:})
  _describe word offers && return
  compset -P '--*='
  case $lines[1] in files) _files ;; folders) _files -/ ;; esac
}
# zsh either loads this file as the function's body, or the user sources it.
if [[ $funcstack[1] == _cureduce ]]; then _cureduce "$@"; else compdef _cureduce cureduce; fi
)script"}};

std::string offersFor(const Outline& program, std::vector<std::string> words) {
  const std::string typed = words.back();
  // Bash makes three words of --device=gpu, and the other shells make one.
  const std::string joined = typed.starts_with("--") ? typed.substr(0, typed.find('=') + 1) : "";
  words.back() = joined.substr(0, joined.size() - 1);
  std::erase_if(words, [](const std::string& word) { return word.empty() || word == "="; });
  if (llvm::is_contained(words, "--"))
    return "files\n";

  const Outline* command = &program;
  const Parameter* awaited = nullptr;
  for (const std::string& word : words) {
    const auto inner = llvm::find_if(
        command->commands, [&](const Outline& each) { return each.words.back() == word; });
    if (awaited == nullptr && inner != command->commands.end())
      command = &*inner;
    const auto option = llvm::find_if(command->options, [&](const Parameter& each) {
      return !each.value.empty() && llvm::is_contained(each.flags, word);
    });
    awaited = option != command->options.end() ? &*option : nullptr;
  }

  std::string offers;
  const auto offer = [&](const std::string& word, std::string_view meaning) {
    offers += word.starts_with(typed) ? fmt::format("{}\t{}\n", word, meaning) : "";
  };
  if (awaited == nullptr && typed.starts_with('-')) {
    for (const Parameter& option : command->options)
      offer(option.flags.back(), option.help);
  } else if (awaited == nullptr) {
    for (const Outline& inner : command->commands)
      offer(inner.words.back(), inner.description);
    awaited = command->arguments.empty() ? nullptr : &command->arguments.front();
  }
  const Parameter value = awaited != nullptr ? *awaited : Parameter();
  for (const llvm::StringRef choice : llvm::split(value.value, '|'))
    if (choice != choice.upper())
      offer(joined + choice.str(), "");
  const bool isFile =
      llvm::is_contained({"FILE", "PATH", "CASE", "CASEFILE", "COMMAND"}, value.value);
  return (isFile ? "files\n" : value.value == "DIR" ? "folders\n" : "none\n") + offers;
}

} // namespace cureduce::cli
