#include "tests/helpers/planted/campaign.h"

#include "tests/helpers/planted/kernels.h"

namespace cureduce::planted {
namespace {

constexpr std::uint64_t ordersForAHarmlessLoss = 4;

Effect effectIn(const emulator::Outcome& outcome) {
  const auto has = [&](FindingKind kind) {
    return std::ranges::count(outcome.findings, kind, &Finding::kind) != 0;
  };
  return has(FindingKind::Race)            ? Effect::Race
         : has(FindingKind::Uninitialized) ? Effect::Unset
         : outcome.missingFences.empty()   ? Effect::Harmless
                                           : Effect::MissingFence;
}

bool shows(const emulator::Outcome& outcome, Effect effect) {
  const bool isFault = effect == Effect::Race || effect == Effect::Unset;
  return effectIn(outcome) == effect &&
         (isFault || (outcome.findings.empty() && outcome.execution.end == End::Finished));
}

} // namespace

lawful::TrialResult checkPlantedFault(lawful::Device& device, std::uint64_t seed) {
  const Twins twins = generateTwins(seed);
  const TemporaryFolder folder;
  const auto load = [&](const std::string& source) {
    const std::string settings =
        fmt::format("source = 'kernel.cu'\nlaunch = {{ grid = {0}, block = {1} }}\n[args]\n"
                    "in = {{ count = {2}, random = {{ seed = {3}, min = 0, max = 999 }} }}\n"
                    "out = {{ count = {2} }}\nwork = {{ count = {2} }}\n",
                    twins.blocks, twins.threads, elementsInEachBuffer, seed);
    return lawful::load(device, {{"kernel.cu", source}, {"case.toml", settings}}, folder.path());
  };
  const auto wrong = [&](std::string_view what, const Trial& trial) -> lawful::TrialResult {
    return {Verdict::Unverified,
            fmt::format("seed {} ({}; {} blocks): {}: {}\n{}", seed, twins.loss, twins.blocks, what,
                        lawful::summaryOf({.analysis = trial.analysis()}),
                        trial.kernelCase().source.text)};
  };
  const LoadedCase correct = load(twins.correct);
  const Trial right(device, correct.kernelCase, correct.context.maxSteps);
  if (!shows(right.reference(), Effect::Harmless))
    return wrong("the correct kernel is blamed", right);
  const LoadedCase faulty = load(twins.faulty);
  const Trial trial(device, faulty.kernelCase, faulty.context.maxSteps);
  if (!shows(trial.reference(), twins.effect))
    return wrong("the loss has another effect", trial);
  if (twins.effect != Effect::Harmless)
    return {twins.effect == Effect::MissingFence ? Verdict::OrderDependent : Verdict::Undefined};
  for (std::uint64_t order = 1; order <= ordersForAHarmlessLoss; ++order)
    if (trial.analyseAtRandom(order).orFail().outcome.execution.buffers !=
        right.reference().execution.buffers)
      return wrong("the loss is not harmless", trial);
  return {Verdict::Agrees};
}

} // namespace cureduce::planted
