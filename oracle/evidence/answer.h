// Holds the user's own answer against the reference.
#pragma once

#include "oracle/evidence/comparison.h"
#include "oracle/trial/trial.h"

namespace cureduce {

/// Of the first buffer that has a wrong element.
struct WrongAnswer {
  /// Its `expected` is the user's value, and its `actual` the reference's.
  Mismatch first;
  /// An index into `Inputs::buffers`.
  std::uint32_t buffer = 0;
  std::vector<std::uint64_t> indices;
  /// The user's elements. There may be fewer than the buffer has.
  Blob expected;
  /// Of an .npy file with rows; else 0.
  std::uint64_t rowLength = 0;
  /// Whether a wrong element still has the content that it started with.
  bool hasUntouched = false;
  /// For the first wrong element, where that is a float.
  double absoluteTolerance = 0;
  double relativeTolerance = 0;
  bool isToleranceGiven = false;
};

struct AnswerComparison {
  std::optional<WrongAnswer> wrong;
  /// Elements that differ, where order or rounding leaves too much open to call them wrong.
  std::uint64_t open = 0;
};

inline bool hasAnswer(const Oracle& oracle) {
  return !oracle.expected.empty() || !oracle.expectedCommand.empty();
}

/// For a case that is made from the user's, since the answer is about theirs alone.
inline void dropAnswer(Oracle& oracle) {
  oracle.expected.clear();
  oracle.expectedCommand.clear();
}

/// Runs `expected_command`, if there is one. It refuses where that fails.
Answer<AnswerComparison> compareWithAnswer(const Trial& trial);

/// "out[5] is 0, not 1 (65 elements differ)", with the tolerance for floats.
std::string describe(const WrongAnswer& wrong);

} // namespace cureduce
