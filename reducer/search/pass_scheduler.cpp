#include "reducer/search/pass_scheduler.h"

namespace cureduce {
namespace {

/// A compile cannot be taken back, so a pass starts early only if it is this likely to be needed.
constexpr double leastChanceOfNeed = 0.5;

class Relay {
public:
  Relay(Bench& bench, std::span<const PassMaker> passes) : bench_(bench), unstarted_(passes) {}

  std::optional<Success> run() && {
    for (bool goesOn = fillLanes(); goesOn || !open_.empty(); goesOn = fillLanes()) {
      if (!open_.empty() && open_.front()->success()) {
        const Success& success = *open_.front()->success();
        bench_.reached(success.position, success.lineage);
        if (!goesOn)
          return success;
        if (bench_.lanes.hasRoom())
          bench_.expected(success.position);
      }
      handOver(bench_.lanes.next());
    }
    return std::nullopt;
  }

private:
  /// Earlier passes go first. False once the first that is left has ended in success, or none is.
  bool fillLanes() {
    for (std::size_t index = 0; bench_.lanes.hasRoom();) {
      if (index == open_.size() && !startNextPass())
        return !open_.empty();
      Pass& pass = *open_[index];
      if (pass.submitNext())
        continue;
      if (index != 0 || pass.isWaiting())
        ++index;
      else if (pass.success())
        return false;
      else
        open_.pop_front();
    }
    return true;
  }

  bool startNextPass() {
    double chanceOfNeed = 1;
    for (const std::unique_ptr<Pass>& pass : open_)
      chanceOfNeed *= pass->chanceOfNothing();
    if (unstarted_.empty() || chanceOfNeed < leastChanceOfNeed)
      return false;
    open_.push_back(unstarted_.front()());
    unstarted_ = unstarted_.subspan(1);
    return true;
  }

  void handOver(Lanes::Result result) {
    const auto owner =
        std::ranges::find_if(open_, [&](const auto& pass) { return pass->awaits(result.ticket); });
    if (owner == open_.end())
      return;
    (*owner)->hear(std::move(result));
    if ((*owner)->success())
      open_.erase(std::next(owner), open_.end());
  }

  Bench& bench_;
  std::span<const PassMaker> unstarted_;
  std::deque<std::unique_ptr<Pass>> open_;
};

} // namespace

std::optional<Success> relay(Bench& bench, const std::vector<PassMaker>& passes) {
  return Relay(bench, passes).run();
}

} // namespace cureduce
