// What all commands share: their common options, and the way in which each joins the program.
#pragma once

#include "reducer/loading.h"

#include <CLI/CLI.hpp>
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

  Choices choices() const;
  fs::path databasePath() const;
  /// The first one.
  Toolkit toolkit() const;
  std::optional<double> patience() const;
  Workshop workshop() const;
  /// Those after the first.
  std::vector<Toolkit> otherToolkits() const;
};

class Program {
public:
  using Action = std::function<ExitStatus(const Common&)>;

  Program();

  /// A command, with the common options. `parent` is for one such as `history prune`.
  CLI::App& add(const std::string& name, const std::string& description, Action action,
                CLI::App* parent = nullptr);
  int run(int argc, char** argv);

private:
  CLI::App app_;
  Common common_;
  Action chosen_;
};

void addReduce(Program& program);
void addCheck(Program& program);
void addRun(Program& program);
void addTicket(Program& program);
void addInit(Program& program);
void addCapture(Program& program);
void addHistory(Program& program);
void addQueue(Program& program);
void addDoctor(Program& program);

/// One object on standard output.
void printJson(const Json& json);
/// One line on standard error.
void printNote(const std::string& text);

/// The cores that this process may use.
unsigned availableCores();

} // namespace cureduce::cli
