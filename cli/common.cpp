#include "cli/common.h"

#include "db/database.h"
#include "support/duration.h"
#include "support/temporary_space.h"
#include "toolkit/releases.h"

namespace cureduce::cli {

Choices Common::choices() const {
  Choices choices{std::nullopt, arch, flags, maxSteps};
  if (maxSteps != Choices{}.maxSteps)
    choices.stepsToSample = maxSteps;
  choices.namesToolkit = !toolkits.empty();
  if (device != "auto")
    choices.device = device == "gpu" ? Device::Gpu : Device::Emulator;
  return choices;
}

fs::path Common::databasePath() const {
  return database ? fs::path(*database) : defaultDatabasePath();
}

Toolkit Common::toolkit() const {
  Toolkit toolkit = findToolkit(toolkits.empty() ? std::nullopt : std::optional(toolkits.front()));
  static std::once_flag noted;
  if (toolkits.empty() || !fs::is_directory(toolkits.front()))
    std::call_once(noted, [] { std::ranges::for_each(toolkitsPassedOver(), printNote); });
  return toolkit;
}

std::optional<double> Common::patience() const {
  return workerTimeout ? std::optional(secondsIn(*workerTimeout)) : std::nullopt;
}

Workers Common::workers() const {
  requireTemporaryFolder();
  return {ownProgram, toolkit(), patience()};
}

std::vector<Toolkit> Common::otherToolkits() const {
  std::vector<Toolkit> others;
  for (std::size_t index = 1; index < toolkits.size(); ++index)
    others.push_back(findToolkit(toolkits[index]));
  llvm::append_range(others, addedReleases());
  return others;
}

void printJson(const Json& json) {
  fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

void printNote(const std::string& text) { fmt::print(stderr, "note: {}\n", text); }

} // namespace cureduce::cli
