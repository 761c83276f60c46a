// A witness need not compute what the case does: it is judged whole, and so is a miscompile in its
// own right. The search tries each cut of the case. Cuts of the launch and of the arguments come
// first, as they keep the very code that failed. Where no cut gives a witness, the search goes on
// from the first cut that is still a suspect.

#include "oracle/witness.h"

#include "oracle/cut_down.h"
#include "oracle/evidence/answer.h"
#include "oracle/evidence/suspects.h"

namespace cureduce {
namespace {

constexpr unsigned mostCandidates = 150;
constexpr unsigned mostEditedSources = 12;
/// The candidates together may take so many steps, beside a few times those of the case.
constexpr std::uint64_t stepsForCandidates = 2'000'000'000;
constexpr std::uint64_t timesTheStepsOfTheCase = 4;
/// Room for a cut that stores more, but little time for one that never ends.
constexpr std::uint64_t mostGrowth = 30;

std::vector<Cut> cutsOfLaunch(const Launch& whole) {
  constexpr std::uint32_t warpSize = 32;
  std::vector<Cut> cuts;
  const auto offer = [&](Dim3 grid, Dim3 block, std::string_view rest) {
    Edit edit{.launch = whole};
    edit.launch->grid = grid;
    edit.launch->block = block;
    if (edit.launch != whole && std::ranges::count(cuts, edit, &Cut::edit) == 0)
      cuts.push_back({std::move(edit), fmt::format("the launch cut to {}", rest)});
  };
  offer({}, {}, "one thread");
  if (whole.block.x >= warpSize)
    offer({}, {warpSize}, "one warp");
  offer({}, whole.block, "one block");
  offer(whole.grid, {}, "one thread in each block");
  return cuts;
}

/// Calls `found` with each form of the value in which one larger integer has become `count`.
void lower(const Value& value, const std::string& path, Integer count,
           const std::function<void(Value, const std::string&)>& found) {
  if (const auto* number = std::get_if<Integer>(&value.form); number && *number > count)
    found({count}, path);
  if (const auto* fields = std::get_if<Fields>(&value.form))
    for (std::size_t index = 0; index < fields->members.size(); ++index) {
      const auto& [name, member] = fields->members[index];
      lower(member, path + "." + name, count, [&](Value lowered, const std::string& inner) {
        Fields copy = *fields;
        copy.members[index].value = std::move(lowered);
        found({std::move(copy)}, inner);
      });
    }
}

/// Any integer may count the steps of a recurrence. Compilers unroll by 4 and by 8, so the code
/// that fails may need as many.
std::vector<Cut> cutsOfCounts(const Case& kernelCase) {
  std::vector<Cut> cuts;
  for (const int count : {1, 2, 4, 8, 16})
    for (const auto& [values, changed] :
         {std::pair(&Case::arguments, &Edit::arguments), std::pair(&Case::globals, &Edit::globals)})
      for (const auto& [name, value] : kernelCase.*values)
        lower(value, name, count, [&](Value lowered, const std::string& path) {
          cuts.push_back({.change = fmt::format("`{}` set to {}", path, count)});
          (cuts.back().edit.*changed)[name] = std::move(lowered);
        });
  return cuts;
}

class WitnessSearch {
public:
  WitnessSearch(const OracleContext& context, const Assessment& suspect)
      : context_(context),
        launches_(std::min<double>(4 / suspect.failure->rate(), suspect.failure->launches)),
        stepsLeft_(stepsForCandidates + timesTheStepsOfTheCase * suspect.analysis.outcome.steps) {
    context_.toolkit = suspect.build.toolkit;
    context_.sampling = {};
  }

  std::optional<Witness> run(Case start, std::uint64_t steps) && {
    next_ = {std::move(start), steps};
    while (next_ && !witness_) {
      const Suspect current = *std::exchange(next_, std::nullopt);
      tryEach(current, cutsOfLaunch(current.kernelCase.launch));
      tryEach(current, cutsOfCounts(current.kernelCase));
      if (!next_ && !isOver())
        tryEach(current, context_.tools.cutsOfSource(current.kernelCase, limitFor(current)));
    }
    return std::move(witness_);
  }

private:
  struct Suspect {
    Case kernelCase;
    std::uint64_t steps = 0;
    std::vector<std::string> changes;
  };

  bool isOver() const { return witness_ || candidates_ == mostCandidates || stepsLeft_ == 0; }

  std::uint64_t limitFor(const Suspect& base) const {
    return std::min({mostGrowth * base.steps + 200'000, stepsLeft_, context_.maxSteps});
  }

  void tryEach(const Suspect& base, const std::vector<Cut>& cuts) {
    for (const Cut& cut : cuts)
      if (!isOver() && !llvm::is_contained(base.changes, cut.change))
        tryCut(base, cut);
  }

  void tryCut(const Suspect& base, const Cut& cut) {
    const bool editsSource = !cut.edit.replacements.empty();
    if (editsSource && editedSources_ == mostEditedSources)
      return;
    ++candidates_;
    Suspect candidate{applyEdit(base.kernelCase, cut.edit), 0, base.changes};
    candidate.changes.push_back(cut.change);
    const Case& kernelCase = candidate.kernelCase;
    // An integer whose cut saves no steps counts none.
    const std::uint64_t limit = editsSource || cut.edit.launch ? limitFor(base) : base.steps - 1;
    Answer<Trial> started = Trial::start(context_.tools, kernelCase, limit);
    if (!started)
      return;
    Trial& trial = *started;
    candidate.steps = trial.reference().steps;
    stepsLeft_ -= std::min(candidate.steps, stepsLeft_);
    if (trial.reference().execution.end != End::Finished ||
        firstNotAllowed(trial.reference().findings, kernelCase.oracle) != nullptr)
      return;

    editedSources_ += editsSource;
    const Compilation compilation =
        trial.compile({context_.toolkit, kernelCase.compile}, context_.device);
    if (compilation.status != Compilation::Status::Compiled)
      return;
    const Runs runs = trial.run(compilation.module, context_.device, launches_);
    const RunComparison comparison = compareRuns(trial, runs);
    if (comparison.failure)
      if (Assessment assessment = assessAlone(context_, kernelCase);
          assessment.verdict == Verdict::Miscompile) {
        witness_ = {kernelCase, std::move(assessment), std::move(candidate.changes)};
        return;
      }
    if (!next_ && (comparison.failure || (comparison.excused && suspectIn(trial, runs))))
      next_ = std::move(candidate);
  }

  OracleContext context_;
  const std::uint32_t launches_;
  unsigned candidates_ = 0;
  unsigned editedSources_ = 0;
  std::uint64_t stepsLeft_;
  std::optional<Suspect> next_;
  std::optional<Witness> witness_;
};

} // namespace

std::optional<Witness> findWitness(const OracleContext& context, const Case& kernelCase,
                                   const Assessment& suspect) {
  Case start = kernelCase;
  start.compile = suspect.build.compile;
  start.oracle.kind = Oracle::Kind::Reference;
  dropAnswer(start.oracle);
  return WitnessSearch(context, suspect).run(std::move(start), suspect.analysis.outcome.steps);
}

std::optional<Witness> witnessInFewBlocks(const OracleContext& context, const Case& kernelCase,
                                          const Assessment& suspect) {
  std::optional<CutDown> cut = cutDown(context, kernelCase, suspect);
  if (!cut)
    return std::nullopt;
  OracleContext whole = context;
  whole.sampling = {};
  Assessment assessment = assess(whole, cut->kernelCase);
  if (assessment.verdict != Verdict::Miscompile)
    return std::nullopt;
  Witness witness = assessment.witness ? *assessment.witness
                                       : Witness{std::move(cut->kernelCase), std::move(assessment)};
  witness.changes.insert(witness.changes.begin(), std::move(cut->change));
  witness.blocks = std::move(cut->blocks);
  return witness;
}

std::string describe(const Witness& witness) {
  return fmt::format("with {}, {}", fmt::join(witness.changes, " and "),
                     describe(*witness.assessment.failure));
}

} // namespace cureduce
