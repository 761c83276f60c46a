// The pass for edits that add up. It tries separate chunks at once, and each new candidate is
// built on all successes so far, so that one more success confirms them together.

#include "reducer/search/chunker.h"
#include "reducer/search/pass.h"

namespace cureduce {
namespace {

Chunk joined(Chunk first, const Chunk& second) {
  first.insert(first.end(), second.begin(), second.end());
  std::ranges::sort(first);
  first.erase(std::ranges::unique(first).begin(), first.end());
  return first;
}

Chunk without(const Chunk& all, const Chunk& some) {
  Chunk rest;
  std::ranges::set_difference(all, some, std::back_inserter(rest));
  return rest;
}

class MergingPass : public Pass {
public:
  MergingPass(PassContext& context, const JudgedCase& base, std::vector<Proposal> proposals)
      : Pass(context, base), chunker_(std::move(proposals), context.stats) {}

  bool submitNext() override {
    if (hasHalved())
      return false;
    const bool merging = std::ranges::any_of(
        attempts_, [](const auto& entry) { return entry.second.chunk.empty(); });
    Attempt attempt{assumed_};
    if (merging || assumed_ == confirmed_) {
      attempt.chunk = chunker_.take(assumed_);
      if (attempt.chunk.empty())
        return false;
    }
    attempt.lineage =
        lineageOfChunk(attempt.chunk.empty() ? without(assumed_, confirmed_) : attempt.chunk);

    std::vector<const Edit*> edits;
    for (const std::size_t index : joined(attempt.background, attempt.chunk))
      edits.push_back(&chunker_[index].edit);
    const JobId job = submit(applyEdits(base_.kernelCase, edits), attempt.lineage,
                             chunker_.chanceOf(attempt.chunk), current(), Growth::Forbidden);
    attempts_.emplace(job, std::move(attempt));
    return true;
  }

private:
  struct Attempt {
    /// Sorted.
    Chunk background;
    /// Empty where the attempt only checks that separate successes hold together.
    Chunk chunk;
    Lineage lineage;
  };

  const JudgedCase& current() const { return success_ ? success_->judged : base_; }

  bool hasHalved() const {
    return success_ && 2 * current().assessment.size.tokens <= base_.assessment.size.tokens;
  }

  /// A chunk is named after the transform that gains most in it.
  Lineage lineageOfChunk(const Chunk& chunk) const {
    std::map<TransformId, std::int64_t> gains;
    for (const std::size_t index : chunk)
      gains[chunker_[index].transform] += chunker_[index].gain;
    const auto top =
        std::ranges::max_element(gains, {}, [](const auto& entry) { return entry.second; });
    return lineageOf(top->first, chunk.size());
  }

  void settle(JobId job, JudgedCase judged) override {
    const Attempt attempt = std::move(attempts_.extract(job).mapped());
    context_.judged(attempt.lineage);
    const bool kept = judged.assessment.kept();
    const bool smaller = kept && judged.assessment.size < current().assessment.size;
    const bool upToDate = std::ranges::includes(attempt.background, confirmed_);

    if (smaller || (kept && !upToDate))
      chunker_.succeeded(attempt.chunk);
    else if (!attempt.chunk.empty() && std::ranges::includes(assumed_, attempt.background))
      chunker_.failed(attempt.chunk);
    else
      chunker_.giveBack(attempt.chunk);

    if (smaller) {
      confirm(joined(attempt.background, attempt.chunk));
      success_ = Success{std::move(judged), attempt.lineage};
      abandonJobs([&](const Attempt&) { return hasHalved(); });
    } else if (kept && !upToDate && chunker_.fits(attempt.chunk, assumed_)) {
      assumed_ = joined(assumed_, attempt.chunk);
    } else if (attempt.chunk.empty() && std::ranges::includes(assumed_, attempt.background) &&
               !std::ranges::includes(confirmed_, attempt.background)) {
      dropAssumptions();
    }
  }

  /// The successes that the new best lacks are assumed to hold on top of it.
  void confirm(Chunk edits) {
    const Chunk others = without(assumed_, edits);
    confirmed_ = assumed_ = std::move(edits);
    for (const std::size_t index : others)
      if (chunker_.fits({index}, confirmed_))
        assumed_ = joined(assumed_, {index});
  }

  void dropAssumptions() {
    chunker_.clashed(without(assumed_, confirmed_));
    assumed_ = confirmed_;
    abandonJobs([&](const Attempt& attempt) {
      return !std::ranges::includes(confirmed_, attempt.background);
    });
  }

  void abandonJobs(const std::function<bool(const Attempt&)>& isStale) {
    std::erase_if(attempts_, [&](const auto& entry) {
      const auto& [job, attempt] = entry;
      if (!isStale(attempt))
        return false;
      abandon(job);
      chunker_.giveBack(attempt.chunk);
      return true;
    });
  }

  Chunker chunker_;
  /// The edits in `success_`, sorted.
  Chunk confirmed_;
  /// Those, and the edits of the successes that are not merged yet, sorted.
  Chunk assumed_;
  std::map<JobId, Attempt> attempts_;
};

} // namespace

std::unique_ptr<Pass> mergingPass(PassContext& context, const JudgedCase& base,
                                  std::vector<Proposal> proposals) {
  return std::make_unique<MergingPass>(context, base, std::move(proposals));
}

} // namespace cureduce
