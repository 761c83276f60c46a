// What the reference can tell beyond a verdict: the pattern of a wrong answer, and how one element
// came about.
#pragma once

#include "oracle/assessment.h"
#include "workers/loading.h"

namespace cureduce {

struct Insight {
  Inputs inputs;
  Derivation derivation;
  /// The user's answer for the element, where that is another.
  std::optional<std::string> expected;
  /// An element nearby that is right.
  std::optional<Derivation> neighbour;
  /// What the device gives, where that is another value.
  std::optional<std::string> onDevice;
  /// The first of the steps at which NVIDIA's PTX has another value, with that value.
  std::optional<std::pair<std::size_t, std::string>> parting;
  /// Sentences on the wrong elements, and the rows of their map.
  std::vector<std::string> pattern;
  std::vector<std::string> map;
};

/// `element` is such as "out[5]". Without one, it takes the first that is wrong, or else the first
/// NaN or infinity. Throws `Negative` where there is none.
Insight insightInto(Workers& workers, const LoadedCase& loaded,
                    const std::optional<std::string>& element);

/// Fills in only the pattern and the map.
Insight patternOf(Workers& workers, const LoadedCase& loaded, const Assessment& assessment);

/// Adds a note where finite inputs give a NaN or an infinity, and the reason where fast math
/// changes a result grossly.
void noteFloats(Workers& workers, const LoadedCase& loaded, Assessment& assessment);

/// The line at which NVIDIA's PTX first parts from the reference, on the way to the wrong element.
std::optional<Location> partingOf(Workers& workers, const OracleContext& context,
                                  const Case& kernelCase, const Assessment& assessment);

} // namespace cureduce
