// Whether a device fails: its runs, held against the reference in two orders of threads.
#pragma once

#include "oracle/evidence/comparison.h"
#include "oracle/trial/trial.h"

namespace cureduce {

/// How a device went wrong.
struct Failure {
  Symptom symptom = Symptom::WrongValue;
  /// The driver's name for the fault.
  std::string fault;
  std::optional<Mismatch> mismatch;
  std::uint32_t failures = 1;
  std::uint32_t launches = 1;
  /// Whether the elements have marks, and only lie far from what some legal runs give.
  bool isSuspect = false;

  double rate() const { return static_cast<double>(failures) / launches; }
  bool sameClassAs(const Failure& other) const {
    return symptom == other.symptom && fault == other.fault;
  }
};

std::string describe(const Failure& failure);

struct RunComparison {
  std::optional<Failure> failure;
  std::optional<Mismatch> excused;
  /// Why nothing is known: what the emulator lacked, or the words of `noAnswer`.
  std::optional<std::string> unsupported;
  std::optional<NoAnswer> noAnswer;
  /// Where it was tried, whether the reference finishes in another order.
  std::optional<bool> finishesInAnotherOrder;
  /// Whether some printed text could not be compared.
  bool skipsPrinted = false;

  bool passed() const { return !failure && !unsupported; }
};

/// The reason to give where a comparison `skipsPrinted`.
inline constexpr std::string_view printedTooMuch =
    "the kernel prints too much for its text to be compared";

/// By the marks that the reference has so far.
RunComparison compareRuns(const Trial& trial, const Runs& runs);
/// The same, but a failure counts only if it stays once another order was tried.
RunComparison failureOf(Trial& trial, const Runs& runs);
/// Marks what another order changes as no evidence, and adds the findings and blind spots that it
/// shows. False where the reference does not finish in that order.
bool tryAnotherOrder(Trial& trial);

/// The `emulator::Mark`s of the freedoms that may explain the failure. A fault or a hang may lie
/// behind a branch or an address that another legal execution chooses.
std::uint8_t marksAgainst(const Failure& failure, const Trial& trial);
/// Those anywhere in the output.
std::uint8_t marksIn(const emulator::Outcome& outcome);

} // namespace cureduce
