// The pass for edits that are alternatives to each other, of which the first is the best.

#include "reducer/search/pass.h"

namespace cureduce {
namespace {

class FirstSuccessPass : public Pass {
public:
  FirstSuccessPass(PassContext& context, const JudgedCase& base, std::vector<Proposal> proposals,
                   Growth growth)
      : Pass(context, base), proposals_(std::move(proposals)), growth_(growth) {}

  bool submitNext() override {
    if (success_ || next_ == proposals_.size())
      return false;
    const Proposal& proposal = proposals_[next_];
    const JobId job =
        submit(applyEdit(base_.kernelCase, proposal.edit), lineageOf(proposal.transform),
               context_.stats.chanceOf(proposal.transform), base_, growth_);
    trying_[job] = next_++;
    return true;
  }

private:
  void settle(JobId job, JudgedCase judged) override {
    const std::size_t index = trying_.extract(job).mapped();
    const Proposal& proposal = proposals_[index];
    const Lineage lineage = lineageOf(proposal.transform);
    context_.judged(lineage);
    if (!judged.assessment.kept() ||
        (growth_ == Growth::Forbidden && !(judged.assessment.size < base_.assessment.size))) {
      context_.stats.putOff(proposal);
      context_.stats.countRefused(proposal.transform, 1);
      return;
    }
    context_.stats.countKept(proposal.transform);
    // The others are under way in any case, and one of them may take a longer step.
    const bool takesSmallest = context_.pool.isWide() && growth_ == Growth::Forbidden;
    if (!takesSmallest || !success_ || judged.assessment.size < success_->judged.assessment.size)
      success_ = Success{std::move(judged), lineage, proposal};
    if (takesSmallest)
      return;
    // Only a better edit is still worth waiting for.
    std::erase_if(trying_, [&](const auto& entry) {
      if (entry.second > index)
        abandon(entry.first);
      return entry.second > index;
    });
  }

  const std::vector<Proposal> proposals_;
  const Growth growth_;
  std::size_t next_ = 0;
  /// The index of each proposal under way.
  std::map<JobId, std::size_t> trying_;
};

} // namespace

std::unique_ptr<Pass> firstSuccessPass(PassContext& context, const JudgedCase& base,
                                       std::vector<Proposal> proposals, Growth growth) {
  return std::make_unique<FirstSuccessPass>(context, base, std::move(proposals), growth);
}

} // namespace cureduce
