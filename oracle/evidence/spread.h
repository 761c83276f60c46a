// Whether some numbers could come from one more legal run, given those of a few others.
//
// The runs are looked at in three ways: element by element; sorted, as the slots of a queue hold
// the same values in any order; and summed, as the shares of some workers add up to the same. An
// integer that is the same in all runs is expected again, and one that varies may be anything. A
// float is expected near the others, within half their distance from each other. Rare events
// are allowed for by holding each run against the rest: if they stray from each other in some
// elements, a new run may stray in several times as many.
//
// This proves nothing either way. It misses a wrong value among values that vary freely, and an
// order that no run came near makes a right value look wrong.
#pragma once

#include <span>
#include <vector>

namespace cureduce {

/// The elements of an output after one run. The type holds every 64-bit integer.
using Numbers = std::vector<long double>;

/// How far some numbers are from those of the legal runs, from least to most.
enum class Deviation {
  None,
  /// In no more elements than the legal runs differ from each other in.
  Usual,
  /// In more, though the order does change other elements.
  Unusual,
  /// In what all the legal runs agree on throughout.
  Gross,
};

struct Outliers {
  Deviation deviation = Deviation::None;
  /// Empty where only the elements as a whole deviate.
  std::vector<std::size_t> elements;
};

class Spread {
public:
  /// The runs have equally many elements. `ulp` is the relative step of their floating-point type,
  /// and 0 for integers.
  Spread(std::span<const Numbers> runs, long double ulp);

  Outliers outliersOf(const Numbers& actual) const;

private:
  /// What is expected of each element, in one way of looking at the runs.
  struct Envelope {
    Envelope(std::span<const Numbers> runs, long double ulp, long double noise = 0);
    std::vector<std::size_t> outside(const Numbers& actual) const;

    Numbers lowest;
    Numbers highest;
    /// The most elements in which a run lies outside what the others would expect.
    std::size_t usualOutliers = 0;
    bool isSteady = true;
  };

  Envelope inPlace_;
  Envelope sorted_;
  Envelope summed_;
};

} // namespace cureduce
