#include "cli/ticket_summary.h"

#include "db/stored_values.h"
#include "reducer/ticket/text/wording.h"

namespace cureduce::cli {
namespace {

bool needsSeveralEdits(const Measurements& measurements) {
  return measurements.workaround && !measurements.workaround->rests.empty();
}

} // namespace

Json jsonOf(const Measurements& measurements) {
  Json json{{"twins", Json::array()},
            {"flags", Json::array()},
            {"toolkits", Json::array()},
            {"first_bad", jsonOfText(firstBadOf(measurements.toolkits).value_or(""))},
            {"first_fixed", jsonOfText(firstFixedOf(measurements.toolkits).value_or(""))},
            {"workaround", measurements.workaround.has_value()},
            {"several_edits", needsSeveralEdits(measurements)}};
  for (const Twin& twin : measurements.twins)
    json["twins"].push_back(
        {{"kind", twin.kind}, {"change", twin.change}, {"source", twin.source}});
  for (const auto& [flag, outcome] : measurements.flags)
    json["flags"].push_back({{"flag", flag}, {"result", nameOf(outcome)}});
  for (const auto& [version, outcome] : measurements.toolkits)
    json["toolkits"].push_back({{"version", version}, {"result", nameOf(outcome)}});
  if (!measurements.setting.empty())
    json["setting"] = measurements.setting;
  for (const auto& [file, line] : measurements.writtenPlaces)
    json["compiled_from"].push_back({{"file", file}, {"line", line}});
  if (!measurements.reducedPtx.empty())
    json["reduced_ptx"] = measurements.reducedPtx;
  return json;
}

std::string summaryOf(const Measurements& measurements) {
  if (measurements.toolkits.empty())
    return "";
  std::string text;
  for (const Twin& twin : measurements.twins)
    text += fmt::format("It passes with {}\n", twin.change);
  for (const auto& [flag, outcome] : measurements.flags)
    if (outcome == BuildOutcome::Passes)
      text += fmt::format("It passes with {}\n", flag);
  if (measurements.toolkits.size() > 1) {
    for (const auto& [version, result] : toolkitTableOf(measurements))
      text += fmt::format("Release {}: {}\n", version, result);
    text += toolkitSummaryOf(measurements) + "\n";
  }
  for (const auto& [file, line] : measurements.writtenPlaces)
    text += fmt::format("It was compiled from {}:{}\n", file, line);
  if (!measurements.setting.empty())
    return text + fmt::format("Your original passes with {}\n", measurements.setting);
  if (!measurements.whyNoSearch.empty())
    return text;
  if (needsSeveralEdits(measurements))
    text += "One edit does not cure your original, so it may have more than this bug\n";
  return text + (measurements.workaround ? "workaround.patch avoids the bug in your own source\n"
                                         : "No workaround for your own source was found\n");
}

} // namespace cureduce::cli
