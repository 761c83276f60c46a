#include "tests/helpers/faulty/campaign.h"

#include "kernel/values/scalars.h"
#include "tests/helpers/lawful/dice.h"
#include "tests/helpers/lawful/workloads.h"

namespace cureduce::faulty {
namespace {

using lawful::allWorkloads;

std::vector<double> valuesOf(const Scalar& scalar, std::span<const std::uint8_t> bytes, bool sort) {
  std::vector<double> values;
  for (; !bytes.empty(); bytes = bytes.subspan(scalar.size)) {
    const Bits bits = load(scalar, bytes);
    values.push_back(scalar.isFloating() ? doubleOf(scalar, bits)
                                         : double(integerOf(scalar, bits)));
  }
  if (sort)
    std::ranges::sort(values);
  return values;
}

/// Rounding alone moves a value that has nearly cancelled, so none counts as smaller than a
/// hundredth of its buffer's mean.
bool isMoved(const std::vector<double>& right, const std::vector<double>& wrong) {
  double mean = 0;
  for (const double value : right)
    mean += std::abs(value) / right.size();
  return !std::ranges::equal(right, wrong, [&](double expected, double actual) {
    return std::abs(actual - expected) <= std::max(std::abs(expected), mean / 100) / 100;
  });
}

} // namespace

/// One build of a workload, and its faults in a seeded order.
struct Campaign::Target {
  Target(Device& device, const lawful::Workload& workload, bool fastMath)
      : workload(workload), name(fmt::format("{}{}", workload.name, fastMath ? ", fast math" : "")),
        loaded(lawful::load(device, workload.filesFor(1, fastMath), folder.path())),
        trial(device, loaded.kernelCase, loaded.context.maxSteps),
        module(
            trial
                .compile({loaded.context.toolkit, loaded.kernelCase.compile}, loaded.context.device)
                .module),
        right(trial.run(module, cureduce::Device::Emulator).orFail().front().execution),
        faults(faultsOf(module.ptx)) {
    lawful::Dice dice(fastMath);
    for (std::size_t count = faults.size(); count > 1; --count)
      std::swap(faults[count - 1], faults[dice.below(count)]);
  }

  bool movesAnOutput(const Execution& wrong) const {
    const Inputs& inputs = trial.analysis().inputs;
    for (const auto [region, before, after] :
         llvm::zip(inputs.buffers, right.buffers, wrong.buffers)) {
      const Scalar scalar = scalarsOf(inputs.types, region.type).front();
      const bool sort = region.name == workload.unordered;
      if (isMoved(valuesOf(scalar, before.bytes(), sort), valuesOf(scalar, after.bytes(), sort)))
        return true;
    }
    return false;
  }

  const lawful::Workload& workload;
  const std::string name;
  const TemporaryFolder folder;
  const LoadedCase loaded;
  const Trial trial;
  const Module module;
  const Execution right;
  std::vector<Fault> faults;
};

Campaign::Campaign(const fs::path& program)
    : device_(program), targets_(2 * allWorkloads().size()) {}

Campaign::~Campaign() = default;

std::optional<lawful::TrialResult> Campaign::checkFault(std::uint64_t seed) {
  const std::size_t index = seed % targets_.size();
  const std::size_t workloads = allWorkloads().size();
  if (!targets_[index])
    targets_[index] =
        std::make_unique<Target>(device_, allWorkloads()[index % workloads], index >= workloads);
  const Target& target = *targets_[index];
  const std::size_t number = seed / targets_.size();
  if (number >= target.faults.size())
    return std::nullopt;

  const Fault& fault = target.faults[number];
  device_.become(target.module.ptx, fault, seed);
  const LoadedCase& loaded = target.loaded;
  const Execution wrong =
      target.trial.run(target.module, loaded.context.device).orFail().front().execution;
  if (wrong.end != End::Finished || !target.movesAnOutput(wrong))
    return std::nullopt;

  const Assessment assessment = assess(loaded.context, loaded.kernelCase);
  lawful::TrialResult result{assessment.verdict};
  if (assessment.verdict != Verdict::Miscompile)
    (assessment.failure ? result.remark : result.fault) = fmt::format(
        "seed {} ({}): `{}` as `{}` gives {}", seed, target.name,
        llvm::StringRef(fault.before).trim().str(), fault.after, lawful::summaryOf(assessment));
  return result;
}

} // namespace cureduce::faulty
