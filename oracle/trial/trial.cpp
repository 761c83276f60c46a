#include "oracle/trial/trial.h"

#include "toolkit/flags.h"

namespace cureduce {
namespace {

emulator::FloatFreedom floatFreedomOf(const Case& kernelCase) {
  const auto freedom = [](const std::vector<std::string>& flags) {
    if (usesFastMath(flags))
      return emulator::FloatFreedom::FastMath;
    return contracts(flags) ? emulator::FloatFreedom::Contraction : emulator::FloatFreedom::None;
  };
  Compile other = kernelCase.compile;
  addFlags(other, kernelCase.oracle.otherFlags);
  return std::max(freedom(kernelCase.compile.flags), freedom(other.flags));
}

std::optional<emulator::Options> optionsFor(const Case& kernelCase,
                                            std::optional<std::uint64_t> maxSteps) {
  if (!maxSteps)
    return std::nullopt;
  return emulator::Options{.floats = floatFreedomOf(kernelCase), .maxSteps = *maxSteps};
}

void addNew(std::vector<Finding>& known, const std::vector<Finding>& found) {
  for (const Finding& finding : found)
    if (std::ranges::none_of(known, [&](const Finding& old) {
          return placesOf(old) == placesOf(finding) && old.kind == finding.kind;
        }))
      known.push_back(finding);
}

} // namespace

std::set<Location> placesOf(const Finding& finding) {
  std::set<Location> places{finding.location};
  if (finding.kind == FindingKind::Race)
    for (const Related& related : finding.related)
      places.insert(related.location);
  return places;
}

Build otherBuild(const Build& own, const Oracle& oracle) {
  Build other = own;
  if (!oracle.otherToolkit.empty())
    other.toolkit = findToolkit(oracle.otherToolkit);
  addFlags(other.compile, oracle.otherFlags);
  return other;
}

Build debugBuild(Build build) {
  std::erase_if(build.compile.flags, [](const std::string& flag) {
    return flag == "-G" || flag.starts_with("-Xptxas") || flag.find("dopt") != std::string::npos;
  });
  build.compile.flags.emplace_back("-G");
  return build;
}

std::string describe(const Failure& failure) {
  std::string text = failure.mismatch                    ? describe(*failure.mismatch)
                     : failure.symptom == Symptom::Fault ? "the kernel faults: " + failure.fault
                                                         : "the kernel does not end";
  if (failure.failures != failure.launches)
    text += fmt::format(", in {} of {} launches", failure.failures, failure.launches);
  return text;
}

Trial::Trial(Tools& tools, const Case& kernelCase, std::optional<std::uint64_t> maxSteps)
    : tools_(tools), case_(kernelCase), options_(optionsFor(kernelCase, maxSteps)),
      analysis_(tools.analyse(kernelCase, options_)) {}

Compilation Trial::compile(const Build& build, Device device) const {
  const Signature& signature = analysis_.signature;
  CompileRequest request{build.toolkit, build.compile, case_.source.text, {signature.kernel}};
  for (const Region& global : analysis_.inputs.globals)
    request.globals.push_back({global.name});
  request.cubin = device == Device::Gpu;
  return tools_.compile(request);
}

std::vector<Tally> Trial::run(const Module& module, Device device, std::uint32_t runs) const {
  // The reference is unoptimised, so right code needs far less than these limits. Its steps are at
  // worst all in one thread, which a GPU in a debug build runs at some ten million a second.
  const std::uint64_t steps = options_ ? reference().steps : 50'000'000;
  if (device == Device::Gpu)
    return tools_.launch(module, analysis_.inputs, runs, 2 + static_cast<double>(steps) / 1e7);

  const std::uint64_t limit =
      20 * steps + 100'000 * std::min<std::uint64_t>(case_.launch.threads(), 1000);
  emulator::Outcome outcome = tools_.emulate(module, analysis_.inputs, limit);
  if (outcome.execution.end == End::StepLimit)
    outcome.execution.end = End::Hang;
  return {{std::move(outcome.execution)}};
}

RunComparison Trial::contrast(const std::vector<Tally>& runs) const {
  RunComparison result;
  std::uint32_t launches = 0;
  for (const auto& [execution, count] : runs) {
    launches += count;
    if (execution.end == End::Unsupported)
      return {.unsupported = execution.detail};

    Failure failure{.failures = count};
    if (execution.end == End::Fault) {
      failure.symptom = Symptom::Fault;
      failure.fault = execution.detail;
    } else if (execution.end != End::Finished) {
      failure.symptom = Symptom::Hang;
    } else {
      BufferComparison comparison =
          compare(analysis_.inputs, case_.oracle, reference().execution.buffers, reference().marks,
                  execution.buffers);
      if (!result.excused)
        result.excused = std::move(comparison.excused);
      if (!comparison.evidence)
        continue;
      failure.mismatch = std::move(comparison.evidence);
    }

    if (!result.failure)
      result.failure = std::move(failure);
    else if (result.failure->sameClassAs(failure))
      result.failure->failures += count;
  }
  if (result.failure)
    result.failure->launches = launches;
  return result;
}

bool Trial::tryAnotherOrder() {
  emulator::Options options = *options_;
  options.alternative = true;
  const emulator::Outcome other = tools_.analyse(case_, options).outcome;

  emulator::Outcome& own = analysis_.outcome;
  addNew(own.findings, other.findings);
  addNew(own.blindSpots, other.blindSpots);
  own.decisionMarks |= other.decisionMarks;
  if (other.execution.end != End::Finished)
    return false;

  own.marks.resize(own.execution.buffers.size());
  for (std::size_t index = 0; index < own.marks.size(); ++index) {
    const Bytes& first = own.execution.buffers[index].bytes();
    const Bytes& second = other.execution.buffers[index].bytes();
    const bool marked = index < other.marks.size() && !other.marks[index].empty();
    if (!marked && first == second)
      continue;
    Bytes& marks = own.marks[index];
    marks.resize(first.size());
    for (std::size_t at = 0; at < marks.size(); ++at) {
      marks[at] |= marked ? other.marks[index][at] : 0;
      // A byte that holds padding may change with the order, and must still be ignored.
      if (first[at] != second[at] && (marks[at] & emulator::Undefined) == 0)
        marks[at] |= emulator::Order;
    }
  }
  return true;
}

} // namespace cureduce
