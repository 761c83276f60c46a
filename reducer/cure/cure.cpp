// The search is greedy. It takes the findings in their order, and for each that is still there adds
// the first repair that cures it, together with the repairs that it has chosen so far.

#include "reducer/cure/cure.h"

#include "oracle/evidence/cures.h"
#include "reducer/patch/patched_source.h"
#include "support/parallel.h"

#include <llvm/ADT/STLExtras.h>

namespace cureduce {
namespace {

/// A kernel with more faults gets a patch for the first ones.
constexpr std::size_t mostRepairs = 8;
/// Each job needs a worker that has read the headers, and the first repairs are the likeliest.
constexpr unsigned mostJobs = 4;

class CureSearch {
public:
  CureSearch(const LoadedCase& loaded, const emulator::Outcome& reference, unsigned jobs)
      : faulty_(loaded.kernelCase), user_(*loaded.userSource), findings_(reference.findings),
        files_(userFilesOf(faulty_.source, user_, loaded.context.toolkit)),
        trial_(loaded.context, faulty_, reference), jobs_(std::min(jobs, mostJobs)),
        runsLeft_(2 * trial_.affordableRuns()), left_(findings_) {}

  std::optional<Cure> run(Workers& workers) && {
    for (const Finding& finding : findings_)
      if (chosen_.size() < mostRepairs && runsLeft_ > 0 && !isAllowed(finding, faulty_.oracle) &&
          takeTurn(finding))
        repair(finding);
    if (chosen_.empty())
      return std::nullopt;
    dropNeedlessRepairs();
    const Files edited = files_.edited(editsWith(nullptr));
    if (!curesUsersFiles(workers, edited))
      return std::nullopt;

    Cure cure{.patch = files_.patchTo(edited), .findingsLeft = left_};
    std::erase_if(cure.findingsLeft,
                  [&](const Finding& finding) { return isAllowed(finding, faulty_.oracle); });
    for (const Repair& repair : chosen_)
      cure.changes.push_back({faulty_.source.placeOf(repair.anchor), repair.change});
    return cure;
  }

private:
  /// Whether the finding is still there, and has not had its turn from the other side of its race.
  bool takeTurn(const Finding& finding) {
    const FindingSite site = sitesOf({finding}, faulty_.source).front();
    return llvm::is_contained(sitesOf(left_, faulty_.source), site) && tried_.insert(site).second;
  }

  std::vector<const Edit*> editsWith(const Repair* another) const {
    std::vector<const Edit*> edits;
    edits.reserve(chosen_.size() + 1);
    for (const Repair& repair : chosen_)
      edits.push_back(&repair.edit);
    if (another != nullptr)
      edits.push_back(&another->edit);
    return edits;
  }

  void repair(const Finding& finding) {
    std::vector<Repair> repairs = trial_.repairsOf(finding);
    std::erase_if(repairs, [&](const Repair& repair) {
      return !files_.canCarry(repair.edit) || llvm::any_of(chosen_, [&](const Repair& other) {
        return conflict(repair.edit, other.edit);
      });
    });
    const std::size_t count = std::min({repairs.size(), trial_.affordableRuns(), runsLeft_});
    std::vector<std::optional<std::vector<Finding>>> results(count);
    const std::optional<std::size_t> found =
        findInParallel(count, jobs_, [&](std::size_t index, const std::stop_token&) {
          results[index] = trial_.cure(finding, editsWith(&repairs[index]));
          return results[index].has_value();
        });
    runsLeft_ -= found ? *found + 1 : count;
    if (!found)
      return;
    chosen_.push_back(std::move(repairs[*found]));
    left_ = std::move(results[*found]).value();
  }

  /// A later repair may do the work of an earlier one too, as a barrier of the block does for a
  /// warp's.
  void dropNeedlessRepairs() {
    for (std::size_t index = chosen_.size() - 1; index-- > 0;) {
      std::vector<const Edit*> others = editsWith(nullptr);
      others.erase(others.begin() + index);
      if (const auto left = trial_.findingsLeftIn(applyEdits(faulty_, others));
          left && left->size() <= left_.size())
        chosen_.erase(chosen_.begin() + index);
    }
  }

  /// The patch moves lines, so the findings are counted.
  bool curesUsersFiles(Workers& workers, const Files& edited) const {
    std::optional<Source> source = patchedSource(workers, user_, edited);
    if (!source)
      return false;
    Case patched = faulty_;
    patched.source = std::move(*source);
    const auto left = trial_.findingsLeftIn(patched, Match::ByKind);
    const auto countOf = [](const std::vector<Finding>& findings, const Case& kernelCase) {
      const std::vector<FindingSite> sites = sitesOf(findings, kernelCase.source);
      return std::set(sites.begin(), sites.end()).size();
    };
    return left && countOf(*left, patched) <= countOf(left_, faulty_);
  }

  const Case& faulty_;
  const UserSource& user_;
  const std::vector<Finding>& findings_;
  const UserFiles files_;
  const RepairTrial trial_;
  const unsigned jobs_;
  std::size_t runsLeft_;
  std::vector<Repair> chosen_;
  std::vector<Finding> left_;
  std::set<FindingSite> tried_;
};

} // namespace

std::optional<Cure> findCure(Workers& workers, const LoadedCase& loaded,
                             const emulator::Outcome& reference, unsigned jobs) {
  if (!loaded.userSource || !firstNotAllowed(reference.findings, loaded.kernelCase.oracle))
    return std::nullopt;
  return CureSearch(loaded, reference, jobs).run(workers);
}

std::string describe(const Cure& cure, std::string_view name) {
  std::string text = fmt::format("cure: with {}, the reference finds {} on this input\n", name,
                                 cure.findingsLeft.empty() ? "no fault" : "fewer faults");
  for (const auto& [place, words] : cure.changes)
    text += fmt::format("  {}:{}: {}\n", place.file, place.line, words);
  return text;
}

} // namespace cureduce
