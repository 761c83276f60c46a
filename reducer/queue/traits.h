// What tells one bug from another.
#pragma once

#include "db/queue/entry.h"
#include "oracle/assessment.h"
#include "reducer/ticket/measurements.h"

namespace cureduce {

/// Equal only for cases that differ in nothing but layout and the names of their author.
std::string programOf(Case kernelCase, const Signature& signature, const std::string& normalForm);

/// Of a reduced result. Two are the same bug only where all traits match: one bug may then show as
/// two groups, but two bugs would have to be made of the same operations, be cured by the same
/// edits and flags, and differ from their twins in the same instructions, to show as one.
std::vector<Trait> traitsOf(const Assessment& assessment, const Measurements& measurements,
                            const std::string& normalForm);

} // namespace cureduce
