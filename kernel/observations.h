// What the reference saw while it ran a case, for the transforms that are guided by values.
#pragma once

#include "kernel/launch.h"
#include "kernel/source.h"

#include <map>
#include <optional>
#include <set>

namespace cureduce {

/// The output element that shows the failure.
struct WrongElement {
  std::string buffer;
  std::uint64_t byteOffset = 0;
  std::uint32_t size = 0;
};

/// The values of one scalar expression, as bits.
struct ObservedValue {
  /// Its first and last value in the culprit thread, or else in the first thread that got there.
  std::uint64_t first = 0;
  std::uint64_t last = 0;
  std::uint64_t evaluationsByCulprit = 0;
  bool constantInCulprit = true;
  bool constantEverywhere = true;
};

struct Observations {
  std::optional<WrongElement> wrongElement;
  /// The thread that last wrote the wrong element, or that has the first finding.
  std::optional<ThreadId> culprit;
  /// The statement with which it wrote the element.
  std::optional<Range> culpritStatement;
  /// Statements that no thread reached.
  std::set<Range> neverRan;
  /// Statements that ran, but on which the wrong element does not depend.
  std::set<Range> irrelevant;
  /// By the expression's range. Values that are undefined or hold an address are left out.
  std::map<Range, ObservedValue> values;
  /// For each buffer, the bytes [first, second) between the first and the last that were accessed.
  std::map<std::string, std::pair<std::uint64_t, std::uint64_t>> accessed;
};

} // namespace cureduce
