#include "reducer/search/joint_proposal.h"
#include "reducer/search/proposer.h"

#include <gtest/gtest.h>

namespace cureduce {
namespace {

Proposal removal(std::string_view transform, Range range) {
  return {transformNamed(transform), Edit().remove(range), 1, range.begin + 1, range.begin + 1};
}

Edit jointEditOf(const std::vector<Proposal>& proposals, const EditStats& stats = {}) {
  return jointProposalOf(proposals, stats).value_or(Proposal{}).edit;
}

TEST(JointProposal, TakesTheFirstEditOfEachLikelyTransform) {
  EXPECT_EQ(jointEditOf({removal("slice-failure", {0, 2}), removal("slice-failure", {2, 4}),
                         removal("drop-unreached", {4, 6}), removal("drop-unreached", {6, 8}),
                         removal("bisect-values", {8, 10})}),
            Edit().remove({0, 2}).remove({4, 6}));
}

TEST(JointProposal, IsNotMadeOfEditsThatClashOrAddNothing) {
  const Proposal slice = removal("slice-failure", {0, 4});
  EXPECT_EQ(jointEditOf({slice, removal("drop-unreached", {2, 6})}), Edit{});
  EXPECT_EQ(jointEditOf({slice, removal("drop-unreached", {1, 3})}), Edit{});
}

TEST(JointProposal, IsNotOfferedAgainAfterItHasFailed) {
  const std::vector proposals{removal("slice-failure", {0, 2}), removal("drop-unreached", {4, 6})};
  EditStats stats;
  stats.putOff(jointProposalOf(proposals, stats).value_or(Proposal{}));
  EXPECT_EQ(jointEditOf(proposals, stats), Edit{});
}

} // namespace
} // namespace cureduce
