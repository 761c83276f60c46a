#include "reducer/search/pass_scheduler.h"

namespace cureduce {
namespace {

/// A compile cannot be taken back, so a pass starts early only if it is this likely to be needed,
/// or if threads are plenty.
constexpr double leastChanceOfNeed = 0.5;

class PassScheduler {
public:
  PassScheduler(PassContext& context, std::span<const PassMaker> passes)
      : context_(context), unstarted_(passes) {}

  std::optional<Success> run() && {
    for (bool goesOn = fillPool(); goesOn || !open_.empty(); goesOn = fillPool()) {
      if (!open_.empty() && open_.front()->success()) {
        const Success& success = *open_.front()->success();
        context_.reached(success.judged, success.lineage);
        if (!goesOn)
          return success;
        if (context_.pool.hasRoom())
          context_.expected(success.judged);
      }
      handOver(context_.pool.next());
    }
    return std::nullopt;
  }

private:
  /// Earlier passes go first. False once the first that is left has ended in success, or none is.
  bool fillPool() {
    for (std::size_t index = 0; context_.pool.hasRoom();) {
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
    if (unstarted_.empty() || chanceOfNeed <= 0 ||
        (chanceOfNeed < leastChanceOfNeed && !context_.pool.isWide()))
      return false;
    open_.push_back(unstarted_.front()());
    unstarted_ = unstarted_.subspan(1);
    return true;
  }

  void handOver(CandidatePool::Result result) {
    const auto owner =
        std::ranges::find_if(open_, [&](const auto& pass) { return pass->awaits(result.job); });
    if (owner == open_.end())
      return;
    (*owner)->receive(std::move(result));
    if ((*owner)->success())
      open_.erase(std::next(owner), open_.end());
  }

  PassContext& context_;
  std::span<const PassMaker> unstarted_;
  std::deque<std::unique_ptr<Pass>> open_;
};

} // namespace

std::optional<Success> runPasses(PassContext& context, const std::vector<PassMaker>& passes) {
  return PassScheduler(context, passes).run();
}

} // namespace cureduce
