#include "reducer/ticket/wording.h"

#include "reducer/explanation.h"
#include "reducer/ticket/boundaries.h"
#include "reducer/ticket/diff.h"

#include <fmt/ranges.h>

namespace cureduce {
namespace {

std::string_view culpritOf(const Assessment& assessment) {
  return assessment.stage == Stage::Nvvm    ? "NVVM"
         : assessment.stage == Stage::Ptxas ? "ptxas"
                                            : "The compiler";
}

std::string stageOf(const Assessment& assessment) {
  const bool crashes = assessment.verdict == Verdict::CompilerCrash;
  if (assessment.stage == Stage::Nvvm)
    return crashes ? "NVVM: no PTX is produced"
                   : "NVVM: the PTX is already wrong, as it fails on a PTX emulator";
  if (assessment.stage == Stage::Ptxas)
    return crashes ? "ptxas: the PTX is produced, and no cubin"
                   : "ptxas: the PTX gives the expected result on a PTX emulator";
  return "not known, as the PTX could not be emulated";
}

std::string textOf(const Dim3& size) {
  return size.volume() == size.x ? std::to_string(size.x)
                                 : fmt::format("({}, {}, {})", size.x, size.y, size.z);
}

std::vector<Fact> outcomesOf(const Failure& failure) {
  if (!failure.mismatch)
    return {{"Expected", "the kernel ends without an error"},
            {"Actual", failure.symptom == Symptom::Fault ? failure.fault : "it does not end"}};
  const Mismatch& wrong = *failure.mismatch;
  const std::string element =
      fmt::format("{}[{}]{}", wrong.element.buffer, wrong.index, wrong.member);
  return {{"Expected", fmt::format("{} = {}", element, wrong.expected)},
          {"Actual",
           fmt::format("{} = {}{}", element, wrong.actual,
                       wrong.count > 1 ? fmt::format(" ({} elements differ)", wrong.count) : "")}};
}

} // namespace

std::string titleOf(const Dossier& dossier) {
  const Assessment& assessment = dossier.assessment();
  const std::string setting = fmt::format("{} {}, {}", dossier.onlyNvrtcFails() ? "NVRTC" : "CUDA",
                                          dossier.version, assessment.build.compile.arch);
  switch (assessment.verdict) {
  case Verdict::Miscompile:
    return fmt::format("{} generates wrong code ({}): {}", culpritOf(assessment), setting,
                       describe(*assessment.failure));
  case Verdict::CompilerCrash:
    return fmt::format("{} fails on valid code ({}): {}", culpritOf(assessment), setting,
                       assessment.compilation.crash);
  case Verdict::Undefined:
    return fmt::format("The kernel has a fault of its own: {}",
                       nameOf(assessment.findings().front().kind));
  default:
    return fmt::format("A reduced kernel with the verdict {} ({})", nameOf(assessment.verdict),
                       setting);
  }
}

std::string caveatOf(const Dossier& dossier) {
  const Assessment& assessment = dossier.assessment();
  if (assessment.verdict == Verdict::Undefined)
    return "This is not one for the vendor. The kernel breaks a rule of CUDA C++, so the compiler "
           "may give it any result.";
  if (!blamesCompiler(dossier.conclusion))
    return fmt::format("This does not show a bug of the compiler: {}.",
                       headlineOf(assessment, dossier.result.source, Lines::Own));
  if (assessment.verdict == Verdict::Miscompile && assessment.device == Device::Emulator)
    return "Seen only on an emulator, not on a GPU. The PTX from NVIDIA's compiler ran on the PTX "
           "emulator of cureduce, and so did every twin, flag and toolkit below. repro.cu has not "
           "been run.";
  switch (dossier.conclusion.confirmation) {
  case Confirmation::Passes:
    return "This shows only through NVRTC: built by nvcc, the same kernel passes.";
  case Confirmation::NotTried:
    return "The kernel was compiled and tried on its own. repro.cu has not been run.";
  case Confirmation::Broken:
    return "The kernel was compiled and tried on its own. repro.cu could not be built and run "
           "here.";
  case Confirmation::Fails:
    break;
  }
  return "";
}

std::vector<Fact> symptomsOf(const Dossier& dossier) {
  const Assessment& assessment = dossier.assessment();
  std::vector<Fact> facts;
  if (assessment.verdict == Verdict::CompilerCrash) {
    facts = {{"Expected", "the kernel compiles"}, {"Actual", assessment.compilation.crash}};
  } else if (const std::optional<Failure>& failure = assessment.failure) {
    facts = outcomesOf(*failure);
    facts.emplace_back("How often", assessment.device == Device::Gpu
                                        ? fmt::format("{} of {} launches on the GPU",
                                                      failure->failures, failure->launches)
                                        : "every time on the emulator, which is deterministic");
  }
  if (blamesCompiler(dossier.conclusion))
    facts.emplace_back("Stage", stageOf(assessment));
  const Launch& launch = dossier.result.launch;
  facts.emplace_back("Launch",
                     fmt::format("grid {}, block {}", textOf(launch.grid), textOf(launch.block)));
  return facts;
}

std::vector<std::string> checksPassedBy(const Dossier& dossier) {
  const Assessment& assessment = dossier.assessment();
  if (assessment.verdict != Verdict::Miscompile)
    return {};
  std::vector<std::string_view> clean = findingKindNames();
  std::set<std::string_view> allowed;
  for (const Finding& finding : assessment.findings()) {
    allowed.insert(nameOf(finding.kind));
    std::erase(clean, nameOf(finding.kind));
  }
  std::vector<std::string> checks{
      "The expected result comes from an unoptimised Clang build of the same source, run on a PTX "
      "emulator with these inputs.",
      fmt::format("That run was checked for these faults, and has none: {}.",
                  fmt::join(clean, ", ")),
      "The expected result stays the same with another order of threads and other addresses."};
  if (assessment.debugBuildAgrees)
    checks.emplace_back("NVIDIA's own debug build gives the expected result.");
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
  for (const auto& [flag, showing] : measurements.flags)
    if (showing != Showing::Unknown)
      rows.emplace_back(flag, nameOf(showing));
  return rows;
}

std::vector<Fact> toolkitTableOf(const Measurements& measurements) {
  std::vector<Fact> rows;
  rows.reserve(measurements.toolkits.size());
  for (const auto& [version, showing] : measurements.toolkits)
    rows.emplace_back(version, nameOf(showing));
  return rows;
}

std::string toolkitSummaryOf(const Measurements& measurements) {
  const std::optional<std::string> fixed = firstFixedOf(measurements.toolkits);
  return fmt::format("Of these, the first bad one is {}, and {}.",
                     firstBadOf(measurements.toolkits).value_or("none"),
                     fixed ? "the first fixed one is " + *fixed : "no later one has a fix");
}

std::string workaroundSummaryOf(const Dossier& dossier) {
  if (!dossier.whyNoSearch.empty())
    return "No workaround for the original source was looked for.";
  return dossier.measurements.workaround
             ? "A workaround for the original source was found, and the original passes with it."
             : "No workaround for the original source was found.";
}

} // namespace cureduce
