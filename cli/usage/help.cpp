// The text of --help.

#include "cli/usage/outline.h"
#include "cli/usage/overview.h"

namespace cureduce::cli {
namespace {

constexpr std::size_t pageWidth = 80;
constexpr std::size_t termWidth = 28;

/// For a text that starts in column `indent`.
std::string wrapped(std::string_view text, std::size_t indent) {
  std::vector<std::string> lines;
  for (const llvm::StringRef word : llvm::split(text, ' '))
    if (lines.empty() || indent + lines.back().size() + word.size() >= pageWidth)
      lines.push_back(word.str());
    else
      lines.back() += " " + word.str();
  return llvm::join(lines, "\n" + std::string(indent, ' ')) + "\n";
}

std::string row(std::string_view term, std::string_view meaning, std::size_t width = termWidth) {
  const std::string left = fmt::format("  {}  ", term);
  return (left.size() <= width ? fmt::format("{:<{}}", left, width)
                               : fmt::format("  {}\n{:<{}}", term, "", width)) +
         wrapped(meaning, width);
}

std::string overview() {
  std::string text = "\nExamples:\n";
  for (const auto& [line, meaning] : usageExamples)
    text += row(line, meaning);
  text += "\nExit status:\n";
  for (const auto& [status, meaning] : exitStatuses)
    text += row(status, meaning, 7);
  return text + "\n`cureduce COMMAND --help` lists a command's options.\n";
}

} // namespace

std::string helpOf(const Outline& command) {
  std::string text = fmt::format("{}\nUsage: {} {}\n", wrapped(command.description + ".", 0),
                                 command.name(), command.synopsis());
  if (!command.commands.empty())
    text += "\nCommands:\n";
  for (const Outline& inner : command.commands)
    text += row(inner.words.back(), inner.description, 14);
  if (!command.arguments.empty())
    text += "\nArguments:\n";
  for (const Parameter& argument : command.arguments)
    text += row(argument.label(), argument.help);
  std::string group;
  for (const Parameter& option : command.options) {
    if (std::exchange(group, option.group) != option.group)
      text += fmt::format("\n{}:\n", group);
    text += row(option.label(), option.help);
  }
  return command.words.size() == 1 ? text + overview() : text;
}

} // namespace cureduce::cli
