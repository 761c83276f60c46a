// Compares a device's buffers with the expected ones, and tells evidence from legal differences.
#pragma once

#include "kernel/case/case.h"
#include "kernel/case/observations.h"
#include "kernel/values/scalars.h"
#include "oracle/emulator/outcome.h"

namespace cureduce {

/// How far a float is from the expected one.
struct FloatError {
  double absolute = 0;
  double relative = 0;
  double ulps = 0;
  /// The most that rounding allows there: 0 for an exact float, and infinite where none is known.
  double bound = 0;
};

/// The first of the elements that differ.
struct Mismatch {
  WrongElement element;
  std::uint64_t index = 0;
  /// Within a struct, such as ".x".
  std::string member;
  std::string expected;
  std::string actual;
  /// How many elements differ, in all buffers.
  std::uint64_t count = 0;
  /// The `emulator::Mark`s of all these elements.
  std::uint8_t marks = 0;
  /// False for a variable that is no array, and for `printf`, whose values are quoted texts.
  bool hasIndex = true;
  /// The largest among those of these elements that are floats.
  std::optional<FloatError> error;
};

struct BufferComparison {
  /// No legal execution gives these values: they are exact, or lie outside their bounds.
  std::optional<Mismatch> evidence;
  /// These differ by rounding, thread order or addresses.
  std::optional<Mismatch> excused;
};

/// Padding, the bits of a NaN, a variable that either side lacks, and a pointer that should lead
/// outside the buffers never count. `marks` and `bounds` may be empty.
BufferComparison compare(const Inputs& inputs, const Oracle& oracle,
                         const std::vector<Blob>& expected, const std::vector<Blob>& marks,
                         const std::vector<Blob>& actual,
                         std::span<const emulator::Bounds> bounds = {});

/// The marks of these bytes together. `marks` may be empty.
std::uint8_t marksOn(std::span<const std::uint8_t> marks, std::uint64_t offset, std::uint32_t size);

/// The float as a number of a buffer, at its offset there. An 8-bit float becomes a plain byte.
Scalar scalarOf(const emulator::Bound& bound);

/// "out[5].x"
std::string elementNameOf(const Mismatch& mismatch);
/// "out[5] is 0, not 1 (65 elements differ)", and for inexact floats the size of the error.
std::string describe(const Mismatch& mismatch);

} // namespace cureduce
