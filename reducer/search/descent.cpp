// A descent never waits for a round to end. It keeps one case as its *front*, and each job that
// comes free gets the front with another chunk of edits. A smaller candidate that is kept becomes
// the front at once. What is learned of an edit outlasts the parse that it came from, so an edit
// that was kept on an older front is not lost: it is a *sure* edit of the new one, as are the
// clean-ups that hardly ever fail. The front takes its sure edits before the oracle has confirmed
// them, and is parsed anew meanwhile. Verdicts on what was built on it count once it is confirmed;
// if it is refused, the smallest case that was kept is the front again.

#include "reducer/search/descent.h"

#include "frontend/tokens.h"
#include "reducer/search/chunker.h"

#include <unordered_set>

namespace cureduce {
namespace {

/// Up to this size, one query for all groups is quicker than one for each.
constexpr std::uint64_t tokensOfOneQuery = 600;
constexpr std::uint64_t tokensOfALargeCase = 250;
/// Shares of an earlier size. Below them, the big steps are due again, a parse is worth more than
/// the edits that are left, and a candidate is no longer worth its compile.
constexpr double shareForBigSteps = 0.8;
constexpr double shareForNewParse = 0.7;
constexpr double shareForAbandoning = 0.6;
/// With few jobs, edits that are less likely than this wait for a new parse.
constexpr double leastChanceOnOldParse = 0.15;

struct Candidate {
  Case kernelCase;
  std::uint64_t tokens = 0;
  Lineage lineage;
  /// The case is that of `origin` with `edits`. The last of those are its own, in `chunk`.
  std::shared_ptr<Parse> origin;
  Edits edits;
  Edits chunk;
  bool isBigStep = false;
  /// What it was built on, until it is settled.
  std::shared_ptr<Candidate> parent;
  std::optional<CandidateAssessment> assessment;
  bool isAbandoned = false;
  /// Of its own case, once it is the front.
  std::shared_ptr<Parse> own;
  /// Of `edits`, once it is the front.
  std::optional<EditIndex> index;

  bool isSettled() const { return parent == nullptr; }
  bool isKept() const { return assessment && assessment->kept(); }
};

enum class Next { Again, Wait, End };

using CandidatePtr = std::shared_ptr<Candidate>;

class Descent {
public:
  Descent(DescentContext& context, const Offer& offer, JudgedCase start)
      : context_(context), offer_(offer), stats_(context.stats),
        best_(std::make_shared<Candidate>(Candidate{.kernelCase = std::move(start.kernelCase),
                                                    .assessment = std::move(start.assessment)})),
        front_(best_) {
    fadedAt_ = best_->tokens = countedTokensOf(best_->kernelCase.source.text).size();
    stats_.fade();
  }

  ~Descent() {
    for (const JobId job : llvm::make_first_range(judging_))
      context_.pool.abandon(job);
  }

  JudgedCase run() && {
    // Jobs that an earlier descent has left behind may still take up the room.
    while (!fillPool() || !unsettled_.empty())
      receive(context_.pool.next());
    return {std::move(best_->kernelCase), std::move(*best_->assessment)};
  }

private:
  /// True once the front has no edit left to try.
  bool fillPool() {
    for (;;) {
      if (context_.pool.hasRoom() && takeSureEdits())
        continue;
      if (!front_->own && isParseDue() && mayParseFront())
        parseFront();
      if (!context_.pool.hasRoom())
        return false;
      const Next next = submitNext();
      if (next == Next::Again)
        continue;
      if (!front_->own && mayParseFront())
        parseFront();
      return next == Next::End && front_->own && !front_->own->isAsking();
    }
  }

  // Parses.

  /// The front's own once that has answered, and else the one that the front was made from.
  const std::shared_ptr<Parse>& currentParse() const {
    return (front_->own && front_->own->hasAnswered()) || !front_->origin ? front_->own
                                                                          : front_->origin;
  }

  bool isOnOldParse() const { return currentParse() != front_->own; }

  bool hasOutgrownOldParse() const {
    return front_->isBigStep || double(front_->tokens) < shareForNewParse * front_->origin->tokens;
  }

  bool isParseDue() const {
    return context_.pool.isWide() || !front_->origin || hasOutgrownOldParse();
  }

  /// Edits of the launch or the data may move the wrong element, which the transforms follow.
  bool mayParseFront() const {
    return context_.pool.hasRoomForQuery() &&
           (front_->assessment || std::ranges::none_of(front_->chunk, [](const Proposal* edit) {
              return edit->edit.replacements.empty() || edit->edit.launch;
            }));
  }

  void parseFront() {
    front_->own = std::make_shared<Parse>(
        offer_, JudgedCase{front_->kernelCase, *best_->assessment}, front_->tokens);
    ask(front_->own, orderFor(*front_->own).front());
  }

  void ask(const std::shared_ptr<Parse>& parse, std::size_t group) {
    parse->ask(group, context_.pool.isWide() && parse->tokens <= tokensOfOneQuery);
    asking_[context_.pool.submit(context_.proposer.jobFor(queryOf(*parse)))] = parse;
  }

  ProposalQuery queryOf(const Parse& parse) const {
    return parse.query(parse.judged.assessment.steps < context_.stepsToObserve);
  }

  // Choosing edits.

  std::vector<std::size_t> orderFor(const Parse& parse) const {
    const Size& size = parse.judged.assessment.size;
    const bool areDue =
        size.findings != 0 ||
        ((!offer_.smallStepsFirst || size.threads > 1) &&
         (bigStepsOf_.get() == &parse || double(parse.tokens) <= shareForBigSteps * bigStepsAt_));
    std::vector<std::size_t> order(offer_.groups.size());
    std::iota(order.begin(), order.end(), 1);
    order.insert(order.begin() + (areDue ? 0 : offer_.likelyGroups), 0);
    return order;
  }

  Edits background() const { return isOnOldParse() ? front_->edits : Edits{}; }

  bool fitsFront(const Proposal& proposal) {
    if (!isOnOldParse())
      return true;
    if (!front_->index)
      front_->index.emplace(front_->edits);
    return !front_->index->excludes(proposal);
  }

  Edits openIn(const std::vector<Proposal>& group, bool alsoUnderWay) const {
    Edits open;
    for (const Proposal& proposal : group)
      if (!stats_.isPutOff(proposal) && (alsoUnderWay || !underWay_.contains(proposal.identity)))
        open.push_back(&proposal);
    return open;
  }

  /// Big steps are made for the source of their parse, so they go before other edits of that.
  const Proposal* nextBigStep() {
    const Parse& parse = *currentParse();
    if (!parse.groups()[0] || std::ranges::any_of(background(), [](const Proposal* edit) {
          return !edit->edit.replacements.empty();
        }))
      return nullptr;
    for (const Proposal* proposal : openIn(*parse.groups()[0], false))
      if (fitsFront(*proposal))
        return proposal;
    return nullptr;
  }

  /// On a large case, other edits would only slow down big steps that will probably sweep them
  /// away.
  bool awaitsBigSteps() const {
    return bigStepsPay_ && front_->tokens > tokensOfALargeCase &&
           std::ranges::any_of(unsettled_, [&](const CandidatePtr& other) {
             return other->isBigStep && other->tokens < front_->tokens;
           });
  }

  bool takeSureEdits() {
    const std::shared_ptr<Parse> parse = currentParse();
    if (!parse || (isOnOldParse() && front_->isBigStep))
      return false;
    const bool bigStepsGoFirst =
        awaitsBigSteps() || (orderFor(*parse).front() == 0 && nextBigStep() != nullptr);
    Edits open;
    for (const auto& [index, group] : llvm::enumerate(parse->groups()))
      for (const Proposal* edit : group ? openIn(*group, true) : Edits{})
        if (const bool hasHeld = stats_.hasHeld(*edit);
            index == 0 ? hasHeld && edit->edit.replacements.empty()
                       : !bigStepsGoFirst && (hasHeld || (index <= offer_.likelyGroups &&
                                                          !underWay_.contains(edit->identity))))
          open.push_back(edit);
    Edits chunk = sureChunkOf(open, stats_, std::bind_front(&Descent::fitsFront, this));
    if (chunk.empty())
      return false;
    front_ = submit(std::move(chunk), false);
    return true;
  }

  /// Edits that one under way could make pointless come last.
  Edits nextChunkOf(const std::vector<Proposal>& group) {
    Edits beside;
    for (const CandidatePtr& other : unsettled_)
      if (other->origin == currentParse() && !other->isBigStep)
        llvm::append_range(beside, other->chunk);
    const EditIndex underWay(beside);
    const Edits open = openIn(group, false);
    Edits chunk = bestChunkOf(open, stats_, [&](const Proposal& proposal) {
      return fitsFront(proposal) && !underWay.excludes(proposal);
    });
    if (chunk.empty() && !beside.empty())
      chunk = bestChunkOf(open, stats_, std::bind_front(&Descent::fitsFront, this));
    return chunk;
  }

  Next submitNext() {
    const std::shared_ptr<Parse> parse = currentParse();
    if (front_->own && front_->own->gotNoAnswer && front_->isKept()) {
      front_->own->receive(context_.proposer.proposeOneByOne(queryOf(*front_->own)), stats_);
      return Next::Again;
    }
    if (!parse || (isOnOldParse() && hasOutgrownOldParse()))
      return Next::Wait;
    for (const std::size_t group : orderFor(*parse)) {
      if (group != 0 && awaitsBigSteps())
        return Next::Wait;
      if (!parse->groups()[group]) {
        if (!isOnOldParse() && !parse->isAsking() && context_.pool.hasRoomForQuery())
          ask(parse, group);
        return Next::Wait;
      }
      if (const Proposal* step = group == 0 ? nextBigStep() : nullptr) {
        std::tie(bigStepsOf_, bigStepsAt_) = std::pair(parse, parse->tokens);
        submit({step}, true);
        return Next::Again;
      }
      Edits chunk = group == 0 ? Edits{} : nextChunkOf(*parse->groups()[group]);
      if (chunk.empty())
        continue;
      // The likelier edits may yet remove the text that this one is about.
      if (group > offer_.likelyGroups && !offer_.keepsValues &&
          (isOnOldParse() || !front_->assessment))
        return Next::Wait;
      if (isOnOldParse() && !context_.pool.isWide() &&
          stats_.chanceOf(*chunk.front()) < leastChanceOnOldParse)
        return Next::Wait;
      bigStepsPay_ = false;
      submit(std::move(chunk), false);
      return Next::Again;
    }
    return Next::End;
  }

  /// A chunk is named after the transform that gains most in it.
  Lineage lineageOf(const Edits& chunk) const {
    std::map<TransformId, std::int64_t> gains;
    for (const Proposal* proposal : chunk)
      gains[proposal->transform] += proposal->gain;
    const auto top =
        std::ranges::max_element(gains, {}, [](const auto& entry) { return entry.second; });
    return context_.lineageOf(top->first, chunk.size());
  }

  CandidatePtr submit(Edits chunk, bool isBigStep) {
    auto candidate = std::make_shared<Candidate>(Candidate{.lineage = lineageOf(chunk),
                                                           .origin = currentParse(),
                                                           .edits = background(),
                                                           .chunk = std::move(chunk),
                                                           .isBigStep = isBigStep,
                                                           .parent = front_});
    llvm::append_range(candidate->edits, candidate->chunk);
    std::vector<const Edit*> edits;
    for (const Proposal* proposal : candidate->edits)
      edits.push_back(&proposal->edit);
    candidate->kernelCase = applyEdits(candidate->origin->judged.kernelCase, edits);
    candidate->tokens = countedTokensOf(candidate->kernelCase.source.text).size();
    for (const Proposal* proposal : candidate->chunk)
      underWay_.insert(proposal->identity);
    judging_[context_.pool.submit(candidate->kernelCase, candidate->lineage, *best_->assessment,
                                  false)] = candidate;
    unsettled_.push_back(candidate);
    return candidate;
  }

  // Taking results.

  void receive(CandidatePool::Result result) {
    if (const auto query = asking_.extract(result.job)) {
      if (auto& proposals = std::get<Proposals>(result.answer))
        query.mapped()->receive(std::move(*proposals), stats_);
      else
        query.mapped()->gotNoAnswer = true;
    } else if (const auto entry = judging_.extract(result.job)) {
      const CandidatePtr& candidate = entry.mapped();
      candidate->assessment = std::get<CandidateAssessment>(std::move(result.answer));
      context_.judged(candidate->lineage);
      if (candidate->isKept() && candidate->assessment->size < best_->assessment->size)
        moveTo(candidate);
      abandonIf([](const Candidate& other) {
        return other.parent->assessment && !other.parent->isKept();
      });
      if (front_->assessment || front_->tokens > best_->tokens)
        front_ = best_;
      // Parents come before their children.
      std::erase_if(unsettled_, std::bind_front(&Descent::settle, this));
    }
  }

  void moveTo(const CandidatePtr& candidate) {
    bigStepsPay_ |=
        candidate->isBigStep && double(candidate->tokens) < shareForBigSteps * best_->tokens;
    best_ = candidate;
    context_.reached({best_->kernelCase, *best_->assessment}, best_->lineage);
    if (const Parse* early = best_->own.get();
        early != nullptr &&
        (early->judged.assessment.wrongElement != best_->assessment->wrongElement ||
         early->judged.assessment.size.findings != best_->assessment->size.findings))
      best_->own = nullptr;
    // A small edit that holds can be made again, but a big step counts only if it is the smallest.
    abandonIf([&](const Candidate& other) {
      const bool isAlternative = other.isBigStep && !other.chunk.front()->edit.replacements.empty();
      return double(best_->tokens) < (isAlternative ? 1 : shareForAbandoning) * other.tokens;
    });
    if (best_->isBigStep)
      bigStepsAt_ = UINT64_MAX;
    if (double(best_->tokens) < shareForNewParse * fadedAt_) {
      fadedAt_ = best_->tokens;
      stats_.fade();
    }
  }

  /// Learns from its verdict, once that of its parent is known. False until then.
  bool settle(const CandidatePtr& candidate) {
    if (!candidate->assessment || !candidate->parent->isSettled())
      return false;
    const CandidatePtr parent = std::exchange(candidate->parent, nullptr);
    for (const Proposal* proposal : candidate->chunk)
      underWay_.erase(underWay_.find(proposal->identity));
    if (candidate->isKept() &&
        (!parent->isKept() || candidate->assessment->size < parent->assessment->size))
      stats_.succeeded(candidate->chunk);
    else if (parent->isKept() && !candidate->isAbandoned)
      stats_.failed(candidate->chunk);
    return true;
  }

  void abandonIf(llvm::function_ref<bool(const Candidate&)> isNeedless) {
    for (const auto& [job, candidate] : judging_)
      if (!candidate->assessment && isNeedless(*candidate)) {
        candidate->isAbandoned = true;
        candidate->assessment.emplace();
        context_.pool.abandon(job);
      }
  }

  DescentContext& context_;
  const Offer& offer_;
  EditStats& stats_;
  CandidatePtr best_;
  CandidatePtr front_;
  /// In the order of their submission.
  std::vector<CandidatePtr> unsettled_;
  /// The identities of their chunks' edits.
  std::unordered_multiset<std::uint64_t> underWay_;
  std::map<JobId, CandidatePtr> judging_;
  std::map<JobId, std::shared_ptr<Parse>> asking_;
  /// The parse whose big steps were tried last, and its tokens.
  std::shared_ptr<Parse> bigStepsOf_;
  std::uint64_t bigStepsAt_ = UINT64_MAX;
  std::uint64_t fadedAt_ = 0;
  /// Whether one has gained much since the last chunk was tried.
  bool bigStepsPay_ = true;
};

} // namespace

JudgedCase descend(DescentContext& context, const Offer& offer, JudgedCase start) {
  return Descent(context, offer, std::move(start)).run();
}

} // namespace cureduce
