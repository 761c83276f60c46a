// The repairs that are fit to offer to a kernel's author. The search tries them too.
#pragma once

#include "kernel/edit/repair.h"
#include "transforms/transform.h"

namespace cureduce::transforms::repairs {

using Repairs = std::vector<Repair>;

/// The likeliest first. Two repairs with the same `change` are alternatives for one idea, and the
/// same idea has the same words in a reduced case.
Repairs repairsOf(const Subject& subject, const Finding& finding);

/// Those that `repairsOf` asks, by the finding's kind.
Repairs repairRestrict(const Subject& subject, const Finding& finding);
Repairs repairRace(const Subject& subject, const Finding& finding);
Repairs repairUninitialized(const Subject& subject, const Finding& finding);
Repairs repairAsm(const Subject& subject, const Finding& finding);

/// The edits of the repairs for all findings of a kind.
Edits repairAll(const Subject& subject, FindingKind kind);
/// The same as a transform.
template <FindingKind Kind>
Edits repairAll(const Subject& subject) {
  return repairAll(subject, Kind);
}

} // namespace cureduce::transforms::repairs
