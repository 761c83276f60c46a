#include "cli/verdict_json.h"

#include "kernel/case_file/settings_reader.h"
#include "oracle/witness.h"

namespace cureduce::cli {
namespace {

Json jsonOfMismatch(const Mismatch& mismatch) {
  Json json{{"buffer", mismatch.element.buffer},
            {"index", mismatch.index},
            {"expected", mismatch.expected},
            {"actual", mismatch.actual},
            {"count", mismatch.count}};
  if (!mismatch.member.empty())
    json["member"] = mismatch.member;
  // JSON has no infinity, and writes null in its place.
  if (const std::optional<FloatError>& error = mismatch.error)
    json.update({{"max_error", error->absolute},
                 {"max_error_ulps", error->ulps},
                 {"max_error_relative", error->relative},
                 {"bound", error->bound}});
  return json;
}

Json placed(const Place& place, const std::string& message) {
  return {{"file", place.file}, {"line", place.line}, {"message", message}};
}

} // namespace

Json jsonOf(const Finding& finding, const Case& kernelCase) {
  const Source& source = kernelCase.source;
  Json json{{"kind", nameOf(finding.kind)}};
  json.update(placed(source.placeOf(finding.location), finding.message));
  if (const Place written = source.writtenPlaceOf(source.offsetOf(finding.location));
      written.line != 0)
    json["compiled_from"] = {{"file", written.file}, {"line", written.line}};
  json["related"] = Json::array();
  for (const auto& [location, message] : finding.related)
    json["related"].push_back(placed(source.placeOf(location), message));
  json["hint"] = hintFor(finding);
  json["allowed"] = isAllowed(finding, kernelCase.oracle);
  return json;
}

Json jsonOf(const Assessment& assessment, const Case& kernelCase) {
  const std::optional<Failure>& failure = assessment.failure;
  const Compiler compiler = assessment.build.compile.compiler;
  const bool staged = assessment.stage && (assessment.verdict == Verdict::Miscompile ||
                                           assessment.verdict == Verdict::CompilerCrash);
  Json json{{"verdict", nameOf(assessment.verdict)},
            {"stage", staged ? Json(nameOf(*assessment.stage)) : Json()},
            {"device", nameOf(assessment.device)},
            {"findings", Json::array()},
            {"blind_spots", Json::array()},
            {"mismatch", nullptr},
            {"message", headlineOf(assessment, kernelCase.source, Lines::Users)},
            {"compiler", compiler == Compiler::Auto ? "nvrtc" : nameOf(compiler)},
            {"notes", notesOf(assessment)}};
  for (const Finding& finding : assessment.findings())
    json["findings"].push_back(jsonOf(finding, kernelCase));
  for (const auto& [name, location, message] : warningsOf(assessment))
    json["warnings"].emplace_back(placed(kernelCase.source.placeOf(location), message))["kind"] =
        name;
  for (const Finding& spot : assessment.blindSpots())
    json["blind_spots"].push_back(jsonOf(spot, kernelCase));
  if (const std::optional<Mismatch>& mismatch = failure ? failure->mismatch : assessment.excused)
    json["mismatch"] = jsonOfMismatch(*mismatch);
  if (const std::optional<WrongAnswer>& wrong = assessment.wrongAnswer) {
    json["mismatch"] = jsonOfMismatch(wrong->first);
    json["mismatch"].update(
        {{"abs_tol", wrong->absoluteTolerance}, {"rel_tol", wrong->relativeTolerance}});
    json["message"] = fmt::format("{}: {}", json["message"].get<std::string>(), describe(*wrong));
  }
  json["coverage"] = {{"blocks", assessment.blocksJudged()},
                      {"of_blocks", kernelCase.launch.grid.volume()}};
  if (failure)
    json["failure"] = {{"symptom", nameOf(failure->symptom)},
                       {"fault", failure->fault.empty() ? Json() : Json(failure->fault)},
                       {"failures", failure->failures},
                       {"launches", failure->launches},
                       {"rate", failure->rate()}};
  if (const auto& witness = assessment.witness) {
    const std::optional<Mismatch>& mismatch = witness->assessment.failure->mismatch;
    json["witness"] = {{"changes", witness->changes},
                       {"mismatch", mismatch ? jsonOfMismatch(*mismatch) : Json()}};
  }
  return json;
}

Json jsonOf(const std::optional<Cure>& cure) {
  if (!cure)
    return nullptr;
  Json json{{"patch", cure->patch}, {"findings_left", cure->findingsLeft.size()}};
  for (const auto& [place, words] : cure->changes)
    json["changes"].push_back(placed(place, words));
  return json;
}

Json jsonOf(const capture::Coverage& coverage) {
  Json skipped = Json::array();
  for (const auto& [first, count, reason] : coverage.skipped())
    skipped.push_back({{"launch", first.number != 0 ? Json(first.number) : Json()},
                       {"kernel", first.number != 0 ? Json(first.kernel) : Json()},
                       {"count", count},
                       {"reason", reason}});
  return {{"blocks", coverage.blocks().judged},
          {"of_blocks", coverage.blocks().all},
          {"launches", coverage.launches().judged},
          {"of_launches", coverage.launches().all},
          {"skipped", skipped}};
}

} // namespace cureduce::cli
