#include "oracle/evidence/failure.h"

#include "oracle/evidence/findings.h"
#include "oracle/evidence/printed_text.h"

#include <llvm/ADT/STLExtras.h>

namespace cureduce {
namespace {

/// The buffers come first, as a wrong element is easier to reduce than a wrong text.
BufferComparison compareOutputs(const Trial& trial, const Execution& actual, bool& skipsPrinted) {
  const emulator::Outcome& reference = trial.reference();
  const Oracle& oracle = trial.kernelCase().oracle;
  BufferComparison comparison =
      compare(trial.analysis().inputs, oracle, reference.execution.buffers, reference.marks,
              actual.buffers, reference.bounds);
  if (comparison.evidence ||
      (!oracle.outputs.empty() && !llvm::is_contained(oracle.outputs, printedName)))
    return comparison;
  std::optional<BufferComparison> printed = comparePrinted(reference, actual);
  skipsPrinted |= !printed;
  if (!printed)
    return comparison;
  comparison.evidence = std::move(printed->evidence);
  if (!comparison.excused)
    comparison.excused = std::move(printed->excused);
  else if (printed->excused)
    comparison.excused->marks |= printed->excused->marks;
  return comparison;
}

/// Widens the bounds of a buffer by those of another order, and drops those that it lacks. The
/// other order's `bytes` get the first order's in the floats that differ only within their bounds.
void joinBounds(emulator::Outcome& own, const emulator::Outcome& other, std::size_t index,
                std::span<std::uint8_t> bytes) {
  if (index >= own.bounds.size() || index >= other.bounds.size())
    return;
  emulator::Bounds kept;
  for (emulator::Bound bound : own.bounds[index]) {
    const Scalar number = scalarOf(bound);
    const emulator::Bound* theirs = boundAt(other.bounds[index], bound.offset);
    const bool isAlike =
        theirs != nullptr && theirs->offset == bound.offset && theirs->format == bound.format;
    const bool isMarked =
        !other.marks[index].empty() && other.marks[index].bytes()[bound.offset] != 0;
    if (bound.holds(load(number, bytes)))
      store(number, load(number, own.execution.buffers[index].bytes()), bytes);
    if (isAlike)
      bound.include(*theirs);
    if (isAlike || !isMarked)
      kept.push_back(bound);
  }
  own.bounds[index] = std::move(kept);
}

void joinMarks(emulator::Outcome& own, const emulator::Outcome& other, std::size_t index) {
  const Blob& first = own.execution.buffers[index];
  const Blob theirMarks = index < other.marks.size() ? other.marks[index] : Blob();
  const ByteRanges open =
      unionOf(differencesOf(first, other.execution.buffers[index]), theirMarks.used());
  BlobDraft second(other.execution.buffers[index]);
  joinBounds(own, other, index, second.bytes());
  if (open.empty())
    return;
  BlobDraft draft(own.marks[index], first.size());
  const std::span<std::uint8_t> marks = draft.bytes();
  const std::span<const std::uint8_t> bytes = second.bytes();
  for (const auto& [begin, end] : open)
    for (std::uint64_t at = begin; at < end; ++at) {
      marks[at] |= theirMarks.empty() ? 0 : theirMarks.bytes()[at];
      // A byte that holds padding may change with the order, and must still be ignored.
      if (first.bytes()[at] != bytes[at] && (marks[at] & emulator::Undefined) == 0)
        marks[at] |= emulator::Order;
    }
  own.marks[index] = std::move(draft).finish(open);
}

} // namespace

std::string describe(const Failure& failure) {
  std::string text = failure.mismatch                    ? describe(*failure.mismatch)
                     : failure.symptom == Symptom::Fault ? "the kernel faults: " + failure.fault
                                                         : "the kernel does not end";
  if (failure.failures != failure.launches)
    text += fmt::format(", in {} of {} launches", failure.failures, failure.launches);
  return text;
}

RunComparison compareRuns(const Trial& trial, const Runs& runs) {
  if (!runs)
    return {.unsupported = runs.why().message, .noAnswer = runs.why()};
  RunComparison result;
  std::uint32_t launches = 0;
  for (const auto& [execution, count] : *runs) {
    launches += count;
    if (execution.end == End::Unsupported)
      return {.unsupported = execution.detail};

    Failure failure{.failures = count};
    if (execution.end == End::Fault) {
      failure.symptom = Symptom::Fault;
      failure.fault = execution.detail;
    } else if (execution.end != End::Finished) {
      failure.symptom = Symptom::Hang;
    } else {
      BufferComparison comparison = compareOutputs(trial, execution, result.skipsPrinted);
      if (!result.excused)
        result.excused = std::move(comparison.excused);
      if (!comparison.evidence)
        continue;
      failure.mismatch = std::move(comparison.evidence);
    }

    if (!result.failure)
      result.failure = std::move(failure);
    else if (result.failure->sameClassAs(failure))
      result.failure->failures += count;
  }
  if (result.failure)
    result.failure->launches = launches;
  return result;
}

RunComparison failureOf(Trial& trial, const Runs& runs) {
  RunComparison comparison = compareRuns(trial, runs);
  if (!comparison.failure || trial.reference().execution.end != End::Finished)
    return comparison;
  const bool finishes = tryAnotherOrder(trial);
  comparison = compareRuns(trial, runs);
  comparison.finishesInAnotherOrder = finishes;
  return comparison;
}

bool tryAnotherOrder(Trial& trial) {
  const Answer<Analysis> analysis = trial.analyseInAnotherOrder();
  if (!analysis)
    return false;
  const emulator::Outcome& other = (*analysis).outcome;
  emulator::Outcome& own = trial.reference();
  const Source& source = trial.kernelCase().source;
  for (const auto list : {&emulator::Outcome::findings, &emulator::Outcome::blindSpots})
    llvm::append_range(own.*list, newFindings(other.*list, source, sitesOf(own.*list, source)));
  own.decisionMarks |= other.decisionMarks;
  if (other.execution.end != End::Finished)
    return false;

  addOtherOrder(own.printing, other.printing);
  own.marks.resize(own.execution.buffers.size());
  for (std::size_t index = 0; index < own.marks.size(); ++index)
    joinMarks(own, other, index);
  return true;
}

std::uint8_t marksAgainst(const Failure& failure, const Trial& trial) {
  return failure.mismatch ? failure.mismatch->marks : trial.reference().decisionMarks;
}

std::uint8_t marksIn(const emulator::Outcome& outcome) {
  std::uint8_t all = 0;
  for (const Blob& marks : outcome.marks)
    all |= marks.anyBits();
  return all;
}

} // namespace cureduce
