#include "cli/usage/usage_error.h"

#include "cli/usage/outline.h"
#include "support/spelling.h"

#include <llvm/Support/Regex.h>

namespace cureduce::cli {
namespace {

/// What is wrong with a word that `command` had no use for, and the names that it could have meant.
std::pair<std::string, std::vector<std::string>> diagnose(const Outline& command,
                                                          const std::string& word) {
  std::vector<std::string> known;
  if (word.starts_with('-')) {
    for (const Parameter& option : command.options)
      known.push_back(option.flags.back());
    return {fmt::format("`{}` has no option {}{}", command.name(), word,
                        command.needsCommand ? ", and a command's options come after it" : ""),
            known};
  }
  for (const Outline& inner : command.commands)
    known.push_back(inner.words.back());
  return {known.empty() ? fmt::format("'{}' is one argument too many", word)
                        : fmt::format("there is no command '{}'", word),
          known};
}

std::string withPointerToHelp(const std::string& message, const Outline& command) {
  return fmt::format("{}; see `{} --help`", message, command.name());
}

/// CLI11 complains first of what is missing, though a misspelt word is often the cause.
std::optional<std::string> aboutUnusedWord(const CLI::App& command) {
  const std::vector<std::string> unused = command.remaining();
  const auto found = std::ranges::find_if(unused, [](const auto& word) { return word != "--"; });
  if (found == unused.end())
    return command.get_subcommands().empty() ? std::nullopt
                                             : aboutUnusedWord(*command.get_subcommands().front());
  const std::string word = found->starts_with('-') ? found->substr(0, found->find('=')) : *found;
  const Outline outline = outlineOf(command);
  const auto [message, known] = diagnose(outline, word);
  if (llvm::is_contained(known, "--flag") &&
      llvm::Regex("^-([DGIOUX]|std|lineinfo)|fast.math").match(word))
    return fmt::format("{}; a compiler's flag is passed as --flag={}", message, *found);
  if (const std::optional<std::string> nearest = nearestName(word, known))
    return fmt::format("{}; did you mean '{}'?", message, *nearest);
  return withPointerToHelp(message, outline);
}

/// Such as "Could not convert: RUN = x". Only numbers are ever converted.
std::string reworded(llvm::StringRef message) {
  if (!message.consume_front("Could not convert: "))
    return message.str();
  const auto [name, value] = message.split(" = ");
  return fmt::format("{} takes a whole number, not '{}'", name.str(), value.str());
}

} // namespace

Error usageError(const CLI::App& program, const CLI::ParseError& error) {
  return {ExitStatus::BadInput, aboutUnusedWord(program).value_or(withPointerToHelp(
                                    reworded(error.what()), outlineOf(innermostCommand(program))))};
}

} // namespace cureduce::cli
