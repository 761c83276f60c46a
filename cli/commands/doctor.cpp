// cureduce doctor

#include "cli/command.h"
#include "cli/machine_parts.h"
#include "cli/usage/outline.h"

#include <llvm/ADT/MapVector.h>

namespace cureduce::cli {
namespace {

Json jsonOfPart(const MachinePart& part) {
  return {{"name", part.name},     {"found", part.found},          {"required", part.required},
          {"detail", part.detail}, {"needed_for", part.neededFor}, {"remedy", part.remedy}};
}

void print(const std::vector<MachinePart>& parts, bool ready) {
  constexpr auto row = "{:<14} {}{}\n";
  llvm::MapVector<llvm::StringRef, std::vector<std::string>> namesByRemedy;
  for (const MachinePart& part : parts) {
    fmt::print(row, part.name, part.found ? "" : "missing: ", part.detail);
    if (part.found)
      continue;
    fmt::print(row, "", "needed for: ", part.neededFor);
    namesByRemedy[part.remedy].push_back(part.name);
  }
  for (const auto& [remedy, names] : namesByRemedy)
    fmt::print("\nTo get {}:\n  {}\n", fmt::join(names, ", "), remedy.str());
  fmt::print("\n{}\n", !ready                  ? "cureduce cannot work here yet."
                       : namesByRemedy.empty() ? "cureduce is ready."
                                               : "cureduce is ready; what is missing is optional.");
}

ExitStatus doctor(const Common& common) {
  const std::vector<MachinePart> parts = examineMachine(common);
  const bool ready = std::ranges::all_of(
      parts, [](const MachinePart& part) { return part.found || !part.required; });
  if (common.json) {
    Json list = Json::array();
    std::ranges::transform(parts, std::back_inserter(list), jsonOfPart);
    printJson({{"ready", ready}, {"parts", list}});
  } else {
    print(parts, ready);
  }
  return ready ? ExitStatus::Done : ExitStatus::Lacking;
}

} // namespace

void addDoctor(Program& program) {
  CLI::App& command = hideCaseOptions(
      program.add("doctor", "Show what this machine has, and how to get what it lacks", doctor));
  command.get_option("--toolkit")->group(ownOptions)->description("Examine this toolkit");
  command.get_option("--device")
      ->group(ownOptions)
      ->description("With gpu, exit 3 unless one works");
}

} // namespace cureduce::cli
