// The two accesses of a race in the syntax tree, and the kinds of repair that may order them.
#pragma once

#include "transforms/repairs/repairs.h"
#include "transforms/syntax/syntax.h"

namespace cureduce::transforms::repairs {

struct RacingAccess {
  Location location;
  /// The statements that hold it, inner before outer, and then those around the calls that lead to
  /// its function. Never empty.
  std::vector<const clang::Stmt*> around;
  /// The one of these that holds it in the innermost block that has both accesses.
  const clang::Stmt* outermost = nullptr;
};

struct Race {
  const Subject& subject;
  const Finding& finding;
  /// In the order in which they ran.
  RacingAccess earlier;
  RacingAccess later;

  bool isInOneStatement() const { return earlier.around.front() == later.around.front(); }
};

Repairs addBarriers(const Race& race);
Repairs addWaits(const Race& race);
Repairs addFences(const Race& race);
Repairs widenScopes(const Race& race);
/// For `a[i] += b;`, where threads update one place.
Repairs useAtomic(const Race& race);
/// For `a[i] += a[j];`: all threads read, and then all write.
Repairs separateReads(const Race& race);

} // namespace cureduce::transforms::repairs
