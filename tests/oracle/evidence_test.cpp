#include "oracle/trial/trial.h"

#include <gtest/gtest.h>

namespace cureduce {
namespace {

/// A reference that gives one outcome in each order of threads.
struct TwoOrders : Tools {
  emulator::Outcome first;
  emulator::Outcome other;

  Analysis analyse(const Case&, const std::optional<emulator::Options>& options) override {
    return {.outcome = options->alternative ? other : first};
  }
  Compilation compile(const CompileRequest&) override { return {}; }
  emulator::Outcome emulate(const Module&, const Inputs&, std::uint64_t) override { return {}; }
  std::vector<Tally> launch(const Module&, const Inputs&, std::uint32_t, double) override {
    return {};
  }
  CommandResult runScript(const Files&, const std::string&, unsigned) override { return {}; }
};

Finding raceBetween(std::uint32_t line, std::uint32_t otherLine) {
  return {FindingKind::Race, {line, 1}, "", {{{otherLine, 1}, ""}}};
}

TEST(AnotherOrder, AddsWhatItFindsAtOtherPlaces) {
  TwoOrders tools;
  tools.first = {.findings = {raceBetween(1, 2)}};
  tools.other = {.findings = {raceBetween(2, 1), raceBetween(3, 4)},
                 .blindSpots = {{FindingKind::Restrict, {5, 1}}},
                 .decisionMarks = emulator::Order};
  const Case kernelCase;
  Trial trial(tools, kernelCase, 1);
  trial.tryAnotherOrder();
  ASSERT_EQ(trial.reference().findings.size(), 2);
  EXPECT_EQ(trial.reference().findings[1].location.line, 3);
  EXPECT_EQ(trial.reference().blindSpots.size(), 1);
  EXPECT_EQ(trial.reference().decisionMarks, emulator::Order);
}

} // namespace
} // namespace cureduce
