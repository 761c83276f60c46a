// The transforms that mend a finding, so that a bug behind it can be shown in a correct kernel.
#pragma once

#include "transforms/transform.h"

namespace cureduce::transforms::repairs {

Edits repairRestrict(const Subject& subject);
Edits repairPuns(const Subject& subject);
Edits repairRaces(const Subject& subject);
Edits repairUninitialized(const Subject& subject);
Edits repairBounds(const Subject& subject);
Edits repairArithmetic(const Subject& subject);
Edits repairAsm(const Subject& subject);

} // namespace cureduce::transforms::repairs
