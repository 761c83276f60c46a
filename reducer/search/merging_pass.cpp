// The pass for edits that add up. Lanes try separate chunks at once, and each new candidate is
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

class Gathering : public Pass {
public:
  Gathering(Bench& bench, const Position& base, std::vector<Proposal> proposals)
      : Pass(bench, base), chunker_(std::move(proposals), bench.experience) {}

  bool submitNext() override {
    if (hasHalved())
      return false;
    const bool merging =
        std::ranges::any_of(jobs_, [](const auto& entry) { return entry.second.chunk.empty(); });
    Job job{hoped_};
    if (merging || hoped_ == confirmed_) {
      job.chunk = chunker_.take(hoped_);
      if (job.chunk.empty())
        return false;
    }
    job.lineage = lineageOfChunk(job.chunk.empty() ? without(hoped_, confirmed_) : job.chunk);

    std::vector<const Edit*> edits;
    for (const std::size_t index : joined(job.background, job.chunk))
      edits.push_back(&chunker_[index].edit);
    const Lanes::Ticket ticket = submit(applyEdits(base_.kernelCase, edits), job.lineage,
                                        chunker_.chanceOf(job.chunk), current(), Growth::Forbidden);
    jobs_.emplace(ticket, std::move(job));
    return true;
  }

private:
  struct Job {
    /// Sorted.
    Chunk background;
    /// Empty where the job only checks that separate successes hold together.
    Chunk chunk;
    Lineage lineage;
  };

  const Position& current() const { return success_ ? success_->position : base_; }

  bool hasHalved() const {
    return success_ && 2 * current().ruling.size.tokens <= base_.ruling.size.tokens;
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

  void settle(Lanes::Ticket ticket, Position position) override {
    const Job job = std::move(jobs_.extract(ticket).mapped());
    bench_.judged(job.lineage);
    const bool kept = position.ruling.kept();
    const bool smaller = kept && position.ruling.size < current().ruling.size;
    const bool upToDate = std::ranges::includes(job.background, confirmed_);

    if (smaller || (kept && !upToDate))
      chunker_.succeeded(job.chunk);
    else if (!job.chunk.empty() && std::ranges::includes(hoped_, job.background))
      chunker_.failed(job.chunk);
    else
      chunker_.giveBack(job.chunk);

    if (smaller) {
      confirm(joined(job.background, job.chunk));
      success_ = Success{std::move(position), job.lineage};
      abandonJobs([&](const Job&) { return hasHalved(); });
    } else if (kept && !upToDate && chunker_.fits(job.chunk, hoped_)) {
      hoped_ = joined(hoped_, job.chunk);
    } else if (job.chunk.empty() && std::ranges::includes(hoped_, job.background) &&
               !std::ranges::includes(confirmed_, job.background)) {
      dropHopes();
    }
  }

  /// The successes that the new best lacks are hoped to hold on top of it.
  void confirm(Chunk edits) {
    const Chunk others = without(hoped_, edits);
    confirmed_ = hoped_ = std::move(edits);
    for (const std::size_t index : others)
      if (chunker_.fits({index}, confirmed_))
        hoped_ = joined(hoped_, {index});
  }

  void dropHopes() {
    chunker_.clashed(without(hoped_, confirmed_));
    hoped_ = confirmed_;
    abandonJobs([&](const Job& job) { return !std::ranges::includes(confirmed_, job.background); });
  }

  void abandonJobs(const std::function<bool(const Job&)>& isStale) {
    std::erase_if(jobs_, [&](const auto& entry) {
      const auto& [ticket, job] = entry;
      if (!isStale(job))
        return false;
      abandon(ticket);
      chunker_.giveBack(job.chunk);
      return true;
    });
  }

  Chunker chunker_;
  /// The edits in `success_`; and those with the successes that are not yet merged. Both are
  /// sorted.
  Chunk confirmed_;
  Chunk hoped_;
  std::map<Lanes::Ticket, Job> jobs_;
};

} // namespace

std::unique_ptr<Pass> gathering(Bench& bench, const Position& base,
                                std::vector<Proposal> proposals) {
  return std::make_unique<Gathering>(bench, base, std::move(proposals));
}

} // namespace cureduce
