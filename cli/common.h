// What all commands share: their common options, and the ways in which they print.
#pragma once

#include "support/parallel.h"
#include "workers/loading.h"

#include <nlohmann/json.hpp>

namespace cureduce::cli {

using Json = nlohmann::ordered_json;

struct Common {
  std::string device = "auto";
  std::optional<std::string> arch;
  std::vector<std::string> flags;
  std::optional<std::string> compileCommands;
  std::uint64_t maxSteps = emulator::Options{}.maxSteps;
  std::vector<std::string> toolkits;
  std::optional<std::string> workerTimeout;
  std::optional<std::string> database;
  bool json = false;
  bool strict = false;
  /// Whether the command line has the word `--`.
  bool hasDashes = false;

  Choices choices() const;
  fs::path databasePath() const;
  /// The first one.
  Toolkit toolkit() const;
  /// Those after the first, and the releases that `toolkits add` has fetched.
  std::vector<Toolkit> otherToolkits() const;
  std::optional<double> patience() const;
  Workers workers() const;
};

/// One object on standard output.
void printJson(const Json& json);
/// One line on standard error.
void printNote(const std::string& text);

} // namespace cureduce::cli
