// A copy of a source in which each probed value passes through a function, and the way back.
#pragma once

#include "oracle/reference/observe/probes.h"

#include <span>

namespace cureduce::observation {

/// Declared but never defined: `T probeFunction(int index, T value)`.
inline constexpr std::string_view probeFunction = "__cureduce_probe";

class ProbedSource {
public:
  ProbedSource(const Source& original, std::span<const Probe> probes);

  const std::string& text() const { return text_; }
  /// The offset in the original of a location in the copy; 0 where it has no line or no column.
  std::uint32_t originalOffset(Location location) const;

private:
  struct Insertion {
    std::uint32_t originalOffset = 0;
    /// In the copy.
    Range range;
  };

  std::string text_;
  std::vector<Insertion> insertions_;
  std::vector<std::uint32_t> lineStarts_;
};

} // namespace cureduce::observation
