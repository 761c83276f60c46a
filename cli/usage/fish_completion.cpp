#include "cli/usage/completion.h"
#include "support/shell.h"

namespace cureduce::cli {
namespace {

constexpr const char* opening = R"(# Completion of cureduce for fish.

function __cureduce_is_at
    set -l command cureduce
    for word in (commandline --tokenize --current-process --cut-at-cursor)
        contains -- "$command $word" {}; and set command "$command $word"
    end
    test "$command" = "$argv"
end

complete -c cureduce --no-files
)";

using Words = std::vector<std::string>;

Words offerFor(const Parameter& parameter) {
  if (parameter.paths() == Paths::Files)
    return {"--force-files"};
  return {"--no-files", "-a",
          parameter.paths() == Paths::Folders ? "(__fish_complete_directories)"
                                              : llvm::join(parameter.choices(), " ")};
}

Words wordsFor(const Parameter& option) {
  Words words{"-d", option.help};
  for (const llvm::StringRef flag : option.flags)
    words.insert(words.end(), {flag.starts_with("--") ? "-l" : "-s", flag.ltrim('-').str()});
  if (!option.value.empty()) {
    words.emplace_back("--require-parameter");
    llvm::append_range(words, offerFor(option));
  }
  return words;
}

std::string linesOf(const Outline& command) {
  std::string lines;
  const auto add = [&](const Words& words) {
    lines += fmt::format("complete -c cureduce -n '__cureduce_is_at {}' {}\n", command.name(),
                         shellLine(words));
  };
  for (const Outline& inner : command.commands)
    add({"-a", inner.words.back(), "-d", inner.description});
  for (const Parameter& argument : command.arguments)
    add(offerFor(argument));
  for (const Parameter& option : command.options)
    add(wordsFor(option));
  return lines;
}

} // namespace

std::string fishCompletionOf(const Outline& program) {
  Words names;
  std::string lines;
  for (const Outline& command : program.family()) {
    names.push_back(command.name());
    lines += linesOf(command);
  }
  return fmt::format(opening, shellLine(names)) + lines;
}

} // namespace cureduce::cli
