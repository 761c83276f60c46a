#include "reducer/ticket/text/wording.h"

#include "oracle/evidence/doubts.h"
#include "oracle/explanation.h"
#include "reducer/patch/diff.h"
#include "reducer/ticket/text/texts.h"

#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Regex.h>

namespace cureduce {
namespace {

std::string_view culpritOf(const Assessment& assessment) {
  return assessment.stage == Stage::Nvvm    ? "NVVM"
         : assessment.stage == Stage::Ptxas ? "ptxas"
                                            : "The compiler";
}

/// A shell reports a crash with the whole command line, whose folders may name the user.
std::string crashOf(const Assessment& assessment) {
  static const llvm::Regex folders(R"((^|[ =(,]|-[IL])/[^ "]*/|(")/[^"]*/)");
  std::string crash = assessment.compilation.crash;
  while (folders.match(crash))
    crash = folders.sub(R"(\1\2)", crash);
  return crash;
}

std::string stageOf(const Assessment& assessment) {
  const bool crashes = assessment.verdict == Verdict::CompilerCrash;
  if (assessment.stage == Stage::Nvvm)
    return crashes ? "NVVM: no PTX is produced"
                   : "NVVM: its PTX fails on a PTX emulator, without ptxas";
  if (assessment.stage == Stage::Ptxas)
    return crashes ? "ptxas: the PTX is produced, and no cubin"
                   : "ptxas: the PTX passes on a PTX emulator, and the cubin fails on the GPU";
  return "not known, as the PTX could not be emulated";
}

std::vector<Fact> outcomesOf(const Failure& failure) {
  if (!failure.mismatch)
    return {{"Expected", "the kernel ends without an error"},
            {"Actual", failure.symptom == Symptom::Fault ? failure.fault : "it does not end"}};
  const Mismatch& wrong = *failure.mismatch;
  const bool isText = wrong.element.buffer == printedName;
  const std::string element = elementNameOf(wrong) + (isText ? " prints " : " = ");
  return {
      {"Expected", element + wrong.expected},
      {"Actual",
       element + wrong.actual +
           (wrong.count > 1 && !isText ? fmt::format(" ({} elements differ)", wrong.count) : "")}};
}

/// What fell short of running the program on a GPU.
std::string extentOf(const TicketData& data) {
  const Assessment& assessment = data.assessment();
  if (assessment.verdict == Verdict::Miscompile && assessment.device == Device::Emulator)
    return fmt::format("Seen only on an emulator, not on a GPU. All results below come from "
                       "running NVIDIA's PTX on the PTX emulator of cureduce; {} has not been run.",
                       data.programName());
  switch (data.reproducer.outcome) {
  case ReproOutcome::NotTried:
    return fmt::format("The kernel was compiled and tried on its own. {} has not been run.",
                       data.programName());
  case ReproOutcome::Broken:
    return "The kernel was compiled and tried on its own. repro.cu could not be built and run "
           "here.";
  case ReproOutcome::Passes:
    return data.onlyNvrtcFails()
               ? ""
               : "The kernel fails when it is launched on its own, but repro.cu passed here.";
  case ReproOutcome::Fails:
    break;
  }
  return "";
}

std::string_view remarkOnNvcc(const TicketData& data) {
  if (data.onlyNvrtcFails())
    return "This shows only through NVRTC: built by nvcc, the same kernel passes.";
  return data.measurements.nvcc == BuildOutcome::Fails
             ? "The code from nvcc was tried, and shows the failure."
             : "";
}

} // namespace

std::string titleOf(const TicketData& data) {
  const Assessment& assessment = data.assessment();
  const std::string setting = fmt::format("{} {}, {}",
                                          data.isPtx()            ? "ptxas"
                                          : data.onlyNvrtcFails() ? "NVRTC"
                                                                  : "CUDA",
                                          data.version, assessment.build.compile.arch);
  switch (assessment.verdict) {
  case Verdict::Miscompile:
    return fmt::format("{} generates wrong code ({}): {}", culpritOf(assessment), setting,
                       describe(*assessment.failure));
  case Verdict::CompilerCrash:
    return fmt::format("{} fails on valid code ({}): {}", culpritOf(assessment), setting,
                       crashOf(assessment));
  case Verdict::Undefined:
    return fmt::format("The kernel has a fault of its own: {}",
                       nameOf(assessment.findings().front().kind));
  default:
    return fmt::format("A reduced kernel with the verdict {} ({})", nameOf(assessment.verdict),
                       setting);
  }
}

std::string caveatOf(const TicketData& data) {
  const Assessment& assessment = data.assessment();
  if (assessment.verdict == Verdict::Undefined)
    return "This is not one for the vendor. The kernel breaks a rule of CUDA, so the compiler "
           "may give it any result.";
  if (!data.blamesCompiler())
    return fmt::format("This does not show a bug of the compiler: {}.",
                       headlineOf(assessment, data.result.source, Lines::Own));
  const std::string extent = extentOf(data);
  const std::string_view compilers = remarkOnNvcc(data);
  return fmt::format("{}{}{}", extent, extent.empty() || compilers.empty() ? "" : " ", compilers);
}

std::vector<Fact> symptomsOf(const TicketData& data) {
  const Assessment& assessment = data.assessment();
  std::vector<Fact> facts = settingOf(data);
  if (assessment.verdict == Verdict::CompilerCrash) {
    // The kernel never runs, so its setting would only distract.
    facts = {{"Expected", "the kernel compiles"}, {"Actual", crashOf(assessment)}};
  } else if (const std::optional<Failure>& failure = assessment.failure) {
    llvm::append_range(facts, outcomesOf(*failure));
    facts.emplace_back("How often", assessment.device == Device::Gpu
                                        ? fmt::format("{} of {} launches on the GPU",
                                                      failure->failures, failure->launches)
                                        : "every time on the emulator, which is deterministic");
  }
  if (data.blamesCompiler())
    facts.emplace_back("Stage", stageOf(assessment));
  if (const std::optional<Location>& parting = data.measurements.parting)
    facts.emplace_back("First wrong value", fmt::format("line {} of the kernel", parting->line));
  std::vector<std::string> places;
  places.reserve(data.measurements.writtenPlaces.size());
  for (const auto& [file, line] : data.measurements.writtenPlaces)
    places.push_back(fmt::format("`{}:{}`", fs::path(file).filename().string(), line));
  if (!places.empty())
    facts.emplace_back("Compiled from", fmt::to_string(fmt::join(places, ", ")));
  return facts;
}

std::vector<std::string> checksPassedBy(const TicketData& data) {
  const Assessment& assessment = data.assessment();
  if (assessment.verdict != Verdict::Miscompile)
    return {};
  std::vector<std::string_view> clean = findingKindNames();
  std::set<std::string_view> allowed;
  for (const Finding& finding : assessment.findings()) {
    allowed.insert(nameOf(finding.kind));
    std::erase(clean, nameOf(finding.kind));
  }
  for (const Finding& spot : assessment.blindSpots())
    std::erase(clean, nameOf(spot.kind));
  // The other kinds are faults of C++, which nothing looks for in PTX.
  using enum FindingKind;
  if (data.isPtx())
    std::erase_if(clean, [](std::string_view name) {
      return !llvm::is_contained({Race, Uninitialized, OutOfBounds, Misaligned, BarrierDivergence,
                                  WarpMask, AddressSpace, ConstWrite, NonTermination, Assertion},
                                 *findingKindNamed(name));
    });
  std::vector<std::string> checks{
      fmt::format("The expected result comes from {}, run on a PTX emulator with these inputs.",
                  data.isPtx() ? "this very PTX" : "an unoptimised Clang build of the same source"),
      fmt::format("That run was checked for undefined behaviour of these kinds, and has none: {}.",
                  fmt::join(clean, ", ")),
      "Intrinsics give what the PTX manual defines for their instructions, also where they wrap "
      "around.",
      "The expected result stays the same with another order of threads and other addresses."};
  if (assessment.debugBuildAgrees)
    checks.emplace_back(isDebugBuild(assessment.build.compile)
                            ? "NVIDIA's own optimised build gives the expected result."
                        : data.isPtx()
                            ? "Built with `-O0`, it gives the expected result on the GPU."
                            : "NVIDIA's own debug build (`-G`) gives the expected result.");
  if (assessment.layoutDifference)
    checks.push_back(fmt::format("The layouts differ: {}.", *assessment.layoutDifference));
  if (!allowed.empty())
    checks.push_back(fmt::format("It did find these, which the reporter accepts: {}.",
                                 fmt::join(allowed, ", ")));
  return checks;
}

std::string diffOf(const Twin& twin, const Case& result) {
  const auto trimmed = [](llvm::StringRef text) { return text.trim().str() + "\n"; };
  const std::string diff = unifiedDiff(trimmed(result.source.text), trimmed(twin.source), 1);
  return diff.substr(diff.find('\n') + 1);
}

std::vector<Fact> flagTableOf(const Measurements& measurements) {
  std::vector<Fact> rows;
  for (const auto& [flag, outcome] : measurements.flags)
    if (outcome != BuildOutcome::Unknown)
      rows.emplace_back(flag, nameOf(outcome));
  return rows;
}

std::vector<Fact> toolkitTableOf(const Measurements& measurements) {
  std::vector<Fact> rows;
  rows.reserve(measurements.toolkits.size());
  for (const auto& [version, outcome] : measurements.toolkits)
    rows.emplace_back(version, nameOf(outcome));
  return rows;
}

std::string toolkitSummaryOf(const Measurements& measurements) {
  const std::optional<std::string> fixed = firstFixedOf(measurements.toolkits);
  return fmt::format("Of these, the first bad one is {}, and {}.",
                     firstBadOf(measurements.toolkits).value_or("none"),
                     fixed ? "the first fixed one is " + *fixed : "no later one has a fix");
}

std::string workaroundSummaryOf(const TicketData& data) {
  if (!data.measurements.whyNoSearch.empty())
    return data.hadWorkaround
               ? "When it was reduced, the original source passed with a small change."
               : "No workaround for the original source was looked for.";
  if (!data.measurements.setting.empty())
    return fmt::format("The original, before its reduction, passes with {}.",
                       data.measurements.setting);
  return data.measurements.workaround
             ? fmt::format("The original source, before its reduction, passes with {}.",
                           data.measurements.workaround->change)
             : "No workaround for the original source was found.";
}

} // namespace cureduce
