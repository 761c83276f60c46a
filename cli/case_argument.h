// The CASE of a command: a case file, a folder that holds one, or a program, which may be a
// COMMAND.
#pragma once

#include "capture/whole_program.h"
#include "cli/command.h"

namespace cureduce::cli {

inline constexpr const char* caseHelp =
    "A case file, a folder that holds case.toml, or a .cu program with a main";

capture::Settings settingsOf(const Common& common);

/// What `--compile-commands` gives for a source, and then those of `--flag`.
std::vector<std::string> flagsFor(const fs::path& source, const Common& common);

/// What `check` and `reduce` work on: a CASE, or a COMMAND.
struct Target {
  std::string path;
  std::vector<std::string> command;
  std::vector<std::string> sources;
  std::string kernel;

  void addTo(CLI::App& app);
  /// With either a path or a command. The parser takes a command's first word for the path.
  Target resolved(const Common& common, std::string_view commandName) const;
  bool isProgram() const;
};

class CaseArgument {
public:
  /// Where the captured case of a program stays, and whether one that is there will do.
  struct Keeping {
    fs::path folder;
    bool reuse = false;
  };

  /// A program is built and run. Without `keeping`, its case goes when this object does. See
  /// `capture::Order` for `needsCase`.
  CaseArgument(Workers& workers, const Target& target, const Common& common,
               const std::optional<Keeping>& keeping = std::nullopt, bool needsCase = true);

  /// `device` overrides the user's choice.
  LoadedCase load(unsigned jobs = 1, std::optional<Device> device = std::nullopt) const;

  /// Of a program that has just run.
  const std::optional<capture::Captured>& captured() const { return captured_; }

private:
  Workers& workers_;
  fs::path path_;
  Choices choices_;
  std::optional<TemporaryFolder> scratch_;
  std::optional<capture::Captured> captured_;
};

} // namespace cureduce::cli
