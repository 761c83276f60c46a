#include "reducer/search/pass.h"

#include "reducer/search/chunker.h"
#include "transforms/transform.h"

namespace cureduce {
namespace {

Demands demandsAfter(const Position& position, Growth growth) {
  // Room for an edit that lengthens a loop, but little time for one that never ends.
  Demands demands{4 * position.ruling.steps + 200'000};
  if (growth == Growth::Forbidden)
    demands.smallerThan = position.ruling.size;
  return demands;
}

std::string nameOf(TransformId transform) {
  return std::string(transforms::allTransforms().at(transform).name);
}

class Gathering {
public:
  Gathering(Bench& bench, const Position& base, std::vector<Proposal> proposals)
      : bench_(bench), base_(base), chunker_(std::move(proposals), bench.experience) {}

  std::optional<Position> run() && {
    while (!best_ || 2 * best_->ruling.size.tokens > base_.ruling.size.tokens) {
      while (bench_.lanes.hasRoom() && submitNext())
        ;
      if (jobs_.empty() && bench_.lanes.hasRoom())
        break;
      Lanes::Result result = bench_.lanes.next();
      if (auto job = jobs_.extract(result.ticket))
        settle(job.mapped(), std::move(result.position));
    }
    for (const auto& [ticket, job] : jobs_)
      bench_.lanes.abandon(ticket);
    return std::move(best_);
  }

private:
  struct Job {
    /// Sorted.
    Chunk background;
    /// Empty where the job only checks that separate successes hold together.
    Chunk chunk;
    Lineage lineage;
  };

  static Chunk joined(Chunk first, const Chunk& second) {
    first.insert(first.end(), second.begin(), second.end());
    std::ranges::sort(first);
    first.erase(std::ranges::unique(first).begin(), first.end());
    return first;
  }

  static Chunk without(const Chunk& all, const Chunk& some) {
    Chunk rest;
    std::ranges::set_difference(all, some, std::back_inserter(rest));
    return rest;
  }

  const Position& current() const { return best_ ? *best_ : base_; }

  /// A chunk is named after the transform that gains most in it.
  Lineage lineageOf(const Chunk& chunk) const {
    std::map<TransformId, std::int64_t> gains;
    for (const std::size_t index : chunk)
      gains[chunker_[index].transform] += chunker_[index].gain;
    const auto top =
        std::ranges::max_element(gains, {}, [](const auto& entry) { return entry.second; });
    return {bench_.currentStep(), nameOf(top->first), static_cast<std::uint32_t>(chunk.size())};
  }

  bool submitNext() {
    const bool merging =
        std::ranges::any_of(jobs_, [](const auto& entry) { return entry.second.chunk.empty(); });
    Job job{hoped_};
    if (merging || hoped_ == confirmed_) {
      job.chunk = chunker_.take(hoped_);
      if (job.chunk.empty())
        return false;
    }
    job.lineage = lineageOf(job.chunk.empty() ? without(hoped_, confirmed_) : job.chunk);

    std::vector<const Edit*> edits;
    for (const std::size_t index : joined(job.background, job.chunk))
      edits.push_back(&chunker_[index].edit);
    const Lanes::Ticket ticket =
        bench_.lanes.submit(applyEdits(base_.kernelCase, edits), job.lineage,
                            demandsAfter(current(), Growth::Forbidden));
    jobs_.emplace(ticket, std::move(job));
    return true;
  }

  void settle(const Job& job, Position position) {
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
      best_ = std::move(position);
      bench_.reached(*best_, job.lineage);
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
    std::erase_if(jobs_, [&](const auto& entry) {
      const auto& [ticket, job] = entry;
      if (std::ranges::includes(confirmed_, job.background))
        return false;
      bench_.lanes.abandon(ticket);
      chunker_.giveBack(job.chunk);
      return true;
    });
  }

  Bench& bench_;
  const Position& base_;
  Chunker chunker_;
  std::optional<Position> best_;
  /// The edits in `best_`; and those with the successes that are not yet merged. Both are sorted.
  Chunk confirmed_;
  Chunk hoped_;
  std::map<Lanes::Ticket, Job> jobs_;
};

} // namespace

std::optional<Position> gatherEdits(Bench& bench, const Position& base,
                                    std::vector<Proposal> proposals) {
  return Gathering(bench, base, std::move(proposals)).run();
}

std::optional<Success> firstSuccess(Bench& bench, const Position& base,
                                    const std::vector<Proposal>& proposals, Growth growth) {
  const auto lineageOf = [&](std::size_t index) {
    return Lineage{bench.currentStep(), nameOf(proposals[index].transform)};
  };
  std::map<Lanes::Ticket, std::size_t> trying;
  std::optional<Success> first;
  for (std::size_t next = 0; !trying.empty() || (!first && next < proposals.size());) {
    for (; !first && next < proposals.size() && bench.lanes.hasRoom(); ++next)
      trying[bench.lanes.submit(applyEdit(base.kernelCase, proposals[next].edit), lineageOf(next),
                                demandsAfter(base, growth))] = next;

    Lanes::Result result = bench.lanes.next();
    const auto tried = trying.extract(result.ticket);
    if (!tried)
      continue;
    const std::size_t index = tried.mapped();
    const Ruling& ruling = result.position.ruling;
    bench.judged(lineageOf(index));
    if (!ruling.kept() || (growth == Growth::Forbidden && !(ruling.size < base.ruling.size))) {
      bench.experience.remember(proposals[index]);
      bench.experience.blame(proposals[index].transform, 1);
      continue;
    }
    first = Success{std::move(result.position), lineageOf(index), proposals[index]};
    // Only a better edit is still worth waiting for.
    std::erase_if(trying, [&](const auto& entry) {
      if (entry.second > index)
        bench.lanes.abandon(entry.first);
      return entry.second > index;
    });
  }
  if (first)
    bench.experience.credit(first->proposal.transform);
  return first;
}

} // namespace cureduce
