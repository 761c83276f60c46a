// The pass for edits that are alternatives to each other, of which the first is the best.

#include "reducer/search/pass.h"

namespace cureduce {
namespace {

class Leap : public Pass {
public:
  Leap(Bench& bench, const Position& base, std::vector<Proposal> proposals, Growth growth)
      : Pass(bench, base), proposals_(std::move(proposals)), growth_(growth) {}

  bool submitNext() override {
    if (success_ || next_ == proposals_.size())
      return false;
    const Proposal& proposal = proposals_[next_];
    const Lanes::Ticket ticket =
        submit(applyEdit(base_.kernelCase, proposal.edit), lineageOf(proposal.transform),
               bench_.experience.chanceOf(proposal.transform), base_, growth_);
    trying_[ticket] = next_++;
    return true;
  }

private:
  void settle(Lanes::Ticket ticket, Position position) override {
    const std::size_t index = trying_.extract(ticket).mapped();
    const Proposal& proposal = proposals_[index];
    const Lineage lineage = lineageOf(proposal.transform);
    bench_.judged(lineage);
    if (!position.ruling.kept() ||
        (growth_ == Growth::Forbidden && !(position.ruling.size < base_.ruling.size))) {
      bench_.experience.remember(proposal);
      bench_.experience.blame(proposal.transform, 1);
      return;
    }
    bench_.experience.credit(proposal.transform);
    success_ = Success{std::move(position), lineage, proposal};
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
  std::map<Lanes::Ticket, std::size_t> trying_;
};

} // namespace

std::unique_ptr<Pass> leap(Bench& bench, const Position& base, std::vector<Proposal> proposals,
                           Growth growth) {
  return std::make_unique<Leap>(bench, base, std::move(proposals), growth);
}

} // namespace cureduce
