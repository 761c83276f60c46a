#include "oracle/evidence/suspects.h"

#include "kernel/values/scalars.h"
#include "oracle/evidence/spread.h"

namespace cureduce {
namespace {

constexpr std::uint64_t fewestSeeds = 2;
constexpr std::uint64_t mostSeeds = 32;
/// Once the seeded runs have taken so many steps, no more are started.
constexpr std::uint64_t stepsForSeeds = 2'000'000'000;

/// One scalar of a buffer's type, in the elements where only seeded runs can tell what is legal.
struct Column {
  std::size_t buffer = 0;
  Scalar scalar;
  /// Where those elements start.
  std::vector<std::uint64_t> offsets;

  Numbers numbersIn(const Execution& execution) const {
    const std::span<const std::uint8_t> bytes = execution.buffers[buffer].bytes();
    Numbers numbers;
    for (const std::uint64_t offset : offsets) {
      const Bits bits = load(scalar, bytes.subspan(offset));
      numbers.push_back(scalar.isFloating() ? doubleOf(scalar, bits)
                                            : static_cast<long double>(integerOf(scalar, bits)));
    }
    return numbers;
  }

  long double ulp() const {
    return scalar.isFloating() ? std::ldexp(1.0L, -static_cast<int>(significandWidth(scalar))) : 0;
  }
};

/// No run of the emulator can stand for the addresses of a GPU, and narrow bounds say enough.
bool needsSeeds(const emulator::Outcome& reference, std::size_t buffer, std::uint64_t offset,
                std::uint32_t size) {
  const std::uint8_t marks = marksOn(reference.marks[buffer].bytes(), offset, size);
  if (marks != emulator::Inexact)
    return (marks & ~emulator::Inexact) == emulator::Order;
  const emulator::Bound* bound =
      buffer < reference.bounds.size() ? boundAt(reference.bounds[buffer], offset) : nullptr;
  return bound == nullptr || bound->isWide();
}

/// Those in which some launch differs from the reference.
std::vector<Column> columnsOf(const Trial& trial, std::span<const Tally> launches) {
  const Inputs& inputs = trial.analysis().inputs;
  const emulator::Outcome& reference = trial.reference();
  std::vector<Column> columns;
  for (std::size_t buffer = 0; buffer < reference.marks.size(); ++buffer) {
    const Blob& expected = reference.execution.buffers[buffer];
    const auto differs = [&](const Tally& tally) {
      const Blob& actual = tally.execution.buffers[buffer];
      return actual.size() == expected.size() && actual != expected;
    };
    if (reference.marks[buffer].empty() || std::ranges::none_of(launches, differs))
      continue;
    const TypeId type = inputs.buffers[buffer].type;
    const std::uint64_t stride = inputs.types[type].size;
    std::map<emulator::FloatFormat, Column> floats;
    for (Scalar& scalar : scalarsOf(inputs.types, type)) {
      Column column{buffer, std::move(scalar)};
      for (const auto& [begin, end] :
           alignedTo(reference.marks[buffer].used(), stride, expected.size()))
        for (std::uint64_t at = begin; at + stride <= end; at += stride) {
          const std::uint64_t offset = at + column.scalar.offset;
          if (!needsSeeds(reference, buffer, offset, column.scalar.size))
            continue;
          // Bytes without a type, as PTX has them, may vary in any way, and floats may not.
          const emulator::Bound* bound = column.scalar.size == 1 && buffer < reference.bounds.size()
                                             ? boundAt(reference.bounds[buffer], offset)
                                             : nullptr;
          if (bound == nullptr)
            column.offsets.push_back(at);
          else if (bound->offset == offset)
            floats.try_emplace(bound->format, Column{buffer, scalarOf({.format = bound->format})})
                .first->second.offsets.push_back(offset);
        }
      if (!column.offsets.empty())
        columns.push_back(std::move(column));
    }
    llvm::append_range(columns, llvm::make_second_range(floats));
  }
  return columns;
}

/// The reference's own run and its seeded ones, as far as they have been needed.
class LegalRuns {
public:
  LegalRuns(const Trial& trial, std::vector<Column> columns)
      : trial_(trial), columns_(std::move(columns)), numbers_(columns_.size()) {
    add(trial.reference().execution);
    if ((marksIn(trial.reference()) & emulator::Order) != 0)
      add(trial.analyseInAnotherOrder());
  }

  /// Doubles their number. False where there are to be no more.
  bool grow() {
    if (seeds_ == mostSeeds || steps_ >= stepsForSeeds)
      return false;
    for (const std::uint64_t last = std::max(2 * seeds_, fewestSeeds);
         seeds_ < last && (seeds_ < fewestSeeds || steps_ < stepsForSeeds);)
      add(trial_.analyseAtRandom(++seeds_));
    spreads_.clear();
    for (const auto [column, numbers] : llvm::zip(columns_, numbers_))
      spreads_.emplace_back(numbers, column.ulp());
    return true;
  }

  struct Misfit {
    Deviation deviation = Deviation::None;
    Mismatch mismatch;
  };

  /// Of the column that deviates most.
  Misfit misfitOf(const Execution& actual) const {
    Misfit worst;
    for (const auto [column, spread] : llvm::zip(columns_, spreads_))
      if (const Outliers outliers = spread.outliersOf(column.numbersIn(actual));
          outliers.deviation > worst.deviation)
        if (std::optional<Mismatch> mismatch = mismatchOf(column, outliers, actual))
          worst = {outliers.deviation, std::move(*mismatch)};
    return worst;
  }

private:
  void add(const Answer<Analysis>& analysis) {
    if (!analysis)
      return;
    const emulator::Outcome& outcome = (*analysis).outcome;
    steps_ += outcome.steps;
    if (outcome.execution.end == End::Finished)
      add(outcome.execution);
  }

  void add(const Execution& execution) {
    for (auto [column, numbers] : llvm::zip(columns_, numbers_))
      numbers.push_back(column.numbersIn(execution));
  }

  /// Compares a result in which only the outliers differ. Nothing is left where the case does not
  /// compare that buffer, or tolerates the differences.
  std::optional<Mismatch> mismatchOf(const Column& column, const Outliers& outliers,
                                     const Execution& actual) const {
    const emulator::Outcome& reference = trial_.reference();
    BlobDraft draft(reference.execution.buffers[column.buffer]);
    const auto take = [&](std::uint64_t offset) {
      const std::span<const std::uint8_t> seen = actual.buffers[column.buffer].bytes();
      store(column.scalar, load(column.scalar, seen.subspan(offset)),
            draft.bytes().subspan(offset));
    };
    if (outliers.elements.empty())
      std::ranges::for_each(column.offsets, take);
    for (const std::size_t element : outliers.elements)
      take(column.offsets[element]);
    Execution partial = reference.execution;
    partial.buffers[column.buffer] =
        std::move(draft).finish(alignedTo(reference.marks[column.buffer].used(), sizeof(Bits),
                                          reference.marks[column.buffer].size()));
    return compareRuns(trial_, std::vector<Tally>{{std::move(partial)}}).excused;
  }

  const Trial& trial_;
  const std::vector<Column> columns_;
  /// For each column, its numbers in each run, and their spread.
  std::vector<std::vector<Numbers>> numbers_;
  std::vector<Spread> spreads_;
  std::uint64_t seeds_ = 0;
  std::uint64_t steps_ = 0;
};

} // namespace

std::optional<Failure> suspectIn(const Trial& trial, const Runs& runs) {
  std::vector<Column> columns = columnsOf(trial, *runs);
  if (columns.empty())
    return std::nullopt;
  LegalRuns legal(trial, std::move(columns));
  std::vector<std::pair<const Tally*, LegalRuns::Misfit>> open;
  Failure suspect{.failures = 0, .launches = 0, .isSuspect = true};
  for (const Tally& tally : *runs) {
    open.push_back({&tally, {}});
    suspect.launches += tally.count;
  }
  while (!open.empty() && legal.grow()) {
    for (auto& [tally, misfit] : open)
      misfit = legal.misfitOf(tally->execution);
    std::erase_if(open, [](const auto& each) { return each.second.deviation == Deviation::None; });
  }

  Deviation worst = Deviation::Usual;
  for (auto& [tally, misfit] : open) {
    suspect.failures += misfit.deviation > Deviation::Usual ? tally->count : 0;
    if (misfit.deviation > worst)
      std::tie(worst, suspect.mismatch) = std::pair(misfit.deviation, std::move(misfit.mismatch));
  }
  // Among many launches, a few take orders that none of the seeds came near.
  return worst == Deviation::Gross || suspect.rate() > 0.5 ? std::optional(std::move(suspect))
                                                           : std::nullopt;
}

} // namespace cureduce
