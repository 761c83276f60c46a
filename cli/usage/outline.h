// A command as plain data, read from its CLI11 definition. Help, the manual page and completion are
// all written from this, so none of them can drift from what the parser accepts.
#pragma once

#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace cureduce::cli {

/// An option, or an argument that is known by its position.
struct Parameter {
  /// Such as `-o` and `--output`; none for an argument.
  std::vector<std::string> flags;
  /// Such as `DIR` or `N|first-wrong`, where capitals stand for a value and other words for
  /// themselves. Empty for an option that takes none.
  std::string value;
  std::string help;
  std::string group;
  bool required = false;
  bool repeats = false;

  /// Such as `-o, --output DIR`.
  std::string label() const;
};

struct Outline {
  /// Such as `cureduce`, `queue`, `add`.
  std::vector<std::string> words;
  std::string description;
  std::vector<Parameter> arguments;
  /// The command's own come first, and those of one group stand together.
  std::vector<Parameter> options;
  std::vector<Outline> commands;
  bool needsCommand = false;

  std::string name() const;
  /// What follows the name in a usage line.
  std::string synopsis() const;
  /// This command, and all below it.
  std::vector<Outline> family() const;
};

/// CLI11's group for the options that name none.
inline constexpr const char* ownOptions = "Options";

/// What is hidden from help is left out.
Outline outlineOf(const CLI::App& command);

std::string helpOf(const Outline& command);
/// In roff, with the `man` macros.
std::string manualPageOf(const Outline& program);

/// The last command that was named on the line that `program` has parsed.
const CLI::App& innermostCommand(const CLI::App& program);

} // namespace cureduce::cli
