#include "reducer/ticket/workaround/workaround.h"

#include "reducer/patch/patched_source.h"
#include "reducer/result/stored_case.h"
#include "reducer/ticket/workaround/needed_edits.h"
#include "support/parallel.h"
#include "support/stopwatch.h"
#include "transforms/twins/kinds.h"

#include <future>
#include <llvm/ADT/STLExtras.h>

namespace cureduce {
namespace {

/// All the edits of one kind of twin, the likeliest first.
struct Remedy {
  std::string_view change;
  std::vector<Edit> edits;
};

/// Some of them, to be made at once.
struct Attempt {
  std::string_view change;
  EditSet edits;
};

/// The first round makes a kind's likeliest edit, and each later one so many times as many.
constexpr std::size_t growth = 6;

void requireFailure(const Baseline& baseline, const Build& build) {
  if (baseline.outcomeOf(build) != BuildOutcome::Fails)
    fail(ExitStatus::Negative, "the original does not fail here");
}

Build failingBuild(const Baseline& baseline, const Toolkit& toolkit) {
  const Case& original = baseline.kernelCase();
  const Build own{toolkit, original.compile};
  return original.oracle.kind != Oracle::Kind::Differential ||
                 baseline.outcomeOf(own) == BuildOutcome::Fails
             ? own
             : otherBuild(own, original.oracle);
}

/// Those that cure the result come first.
std::vector<transforms::TwinKind> safeKinds(const std::vector<Twin>& twins) {
  std::vector<transforms::TwinKind> kinds;
  for (const bool cures : {true, false})
    for (const transforms::TwinKind& kind : transforms::twinKinds())
      if (kind.alwaysSafe &&
          cures == (std::ranges::count(twins, kind.transform.name, &Twin::kind) != 0))
        kinds.push_back(kind);
  return kinds;
}

std::vector<Attempt> attemptsFrom(const std::vector<Remedy>& remedies) {
  std::vector<Attempt> attempts;
  const auto hasMoreThan = [&](std::size_t count) {
    return std::ranges::any_of(remedies,
                               [&](const Remedy& each) { return each.edits.size() > count; });
  };
  for (std::size_t tried = 0, count = 1; hasMoreThan(tried);
       tried = std::exchange(count, count * growth))
    for (const auto& [change, edits] : remedies)
      if (edits.size() > tried) {
        attempts.push_back({change});
        for (const Edit& edit : std::span(edits).first(std::min(count, edits.size())))
          attempts.back().edits.push_back(&edit);
      }
  return attempts;
}

class WorkaroundSearch {
public:
  WorkaroundSearch(const TicketContext& context, const UserSource& user, const Case& original,
                   const RecordedRun& recorded, const Reproducer& reproducer)
      : context_(context), user_(user), original_(original), lifetimes_(lifetimesOf(recorded)),
        files_(userFilesOf(original.source, user, context.oracle.toolkit)),
        baseline_(context.oracle, original, reproducer),
        builds_{failingBuild(baseline_, context.oracle.toolkit)} {}

  std::optional<Workaround> run(const std::vector<Twin>& twins) {
    // That takes as long as a round of attempts.
    const std::shared_future<void> fails =
        std::async(context_.jobs >= manyJobs ? std::launch::async : std::launch::deferred,
                   requireFailure, std::cref(baseline_), builds_.front());
    std::vector<Remedy> remedies;
    for (const transforms::TwinKind& kind : safeKinds(twins))
      remedies.push_back({kind.change, rankedEdits(kind.transform.name)});
    const std::vector<Attempt> attempts = attemptsFrom(remedies);

    for (std::span rest(attempts); const auto found = firstCure(rest);
         rest = rest.subspan(*found + 1)) {
      fails.get();
      const std::optional<EditSet> needed = neededOf(rest[*found].edits);
      if (!needed)
        break;
      if (const Files edited = files_.edited(*needed); passes(edited))
        return Workaround{std::string(rest[*found].change), files_.patchTo(edited),
                          restsOf(*needed)};
    }
    fails.get();
    return std::nullopt;
  }

private:
  /// The longer the reduction had to keep a line, the more it has to do with the bug.
  std::size_t lifetimeOf(const Edit* edit) const {
    const auto known =
        lifetimes_.find(lineAt(original_.source, edit->replacements.back().range.begin));
    return known == lifetimes_.end() ? 0 : known->second;
  }

  /// Each edit of a cure is needed, so the original fails at its place with all the others made.
  std::vector<Source> restsOf(EditSet cure) const {
    constexpr std::size_t mostRests = 2;
    std::ranges::stable_sort(cure, {}, std::bind_front(&WorkaroundSearch::lifetimeOf, this));
    // An edit that outlives all others belongs to the result, which shows that place already.
    const bool lastIsOwn = cure.size() == 1 || lifetimeOf(cure.end()[-2]) < lifetimeOf(cure.back());
    std::vector<Source> rests;
    for (std::size_t place = 0; place < std::min(cure.size() - lastIsOwn, mostRests); ++place) {
      EditSet others = cure;
      std::erase(others, cure[place]);
      rests.push_back(applyEdits(original_, others).source);
    }
    return rests;
  }

  std::vector<Edit> rankedEdits(std::string_view transform) const {
    std::multimap<std::size_t, Edit, std::greater<>> ranked;
    for (Edit& edit : editsOf(context_.workers, original_, transform))
      if (files_.canCarry(edit)) {
        const std::size_t lifetime = lifetimeOf(&edit);
        ranked.emplace(lifetime, std::move(edit));
      }
    const auto edits = llvm::make_second_range(ranked);
    return {edits.begin(), edits.end()};
  }

  bool cures(const EditSet& edits, const std::stop_token& needless) const {
    return baseline_.isCuredBy(applyEdits(original_, edits), builds_, needless);
  }

  std::optional<std::size_t> firstCure(std::span<const Attempt> attempts) const {
    return findInParallel(attempts.size(), context_.jobs,
                          [&](std::size_t index, const std::stop_token& needless) {
                            return clock_.seconds() < context_.secondsPerSearch &&
                                   cures(attempts[index].edits, needless);
                          });
  }

  /// A cure that was found late gets as long again, since it is of no use until it is shrunk.
  std::optional<EditSet> neededOf(const EditSet& cure) const {
    return neededEdits(cure, context_.jobs, std::bind_front(&WorkaroundSearch::cures, this),
                       [&] { return clock_.seconds() >= 2 * context_.secondsPerSearch; });
  }

  bool passes(const Files& edited) const {
    std::optional<Source> source = patchedSource(context_.workers, user_, edited);
    if (!source)
      return false;
    Case patched = original_;
    patched.source = std::move(*source);
    const std::optional<Trial> trial = baseline_.trialIfSame(patched);
    if (!trial)
      return false;
    std::vector<Build> builds = builds_;
    if (const std::optional<Build> nvcc = nvccFallback(builds_.front()))
      builds.push_back(*nvcc);
    // An nvcc that cannot build the original either, as without a host compiler, has no say.
    return !findInParallel(
        builds.size(), context_.jobs, [&](std::size_t index, const std::stop_token&) {
          return !baseline_.passes(*trial, builds[index]) &&
                 (index == 0 || baseline_.outcomeOf(builds[index]) != BuildOutcome::Unknown);
        });
  }

  const TicketContext& context_;
  const UserSource& user_;
  const Case& original_;
  const std::map<LineId, std::size_t> lifetimes_;
  const UserFiles files_;
  const Baseline baseline_;
  const std::vector<Build> builds_;
  const Stopwatch clock_;
};

} // namespace

std::optional<Workaround> findWorkaround(const TicketContext& context, const LoadedCase& original,
                                         const RecordedRun& recorded, const Reproducer& reproducer,
                                         const std::vector<Twin>& twins) {
  if (!original.userSource)
    fail(ExitStatus::BadInput, "the original's own files are not at hand");
  // The patch is for the files as they are now; the history has the flags that show the failure.
  Case failing = original.kernelCase;
  failing.compile = restoreCase(context.workers, recorded.original).compile;
  return WorkaroundSearch(context, *original.userSource, failing, recorded, reproducer).run(twins);
}

} // namespace cureduce
