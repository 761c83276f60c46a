// Questions about a whole edit, and lists of edits.
#pragma once

#include "transforms/rewrite/code.h"
#include "transforms/transform.h"

namespace cureduce::transforms {

/// Whether the edit leaves fewer tokens. Its replacements must not lie inside each other.
bool savesTokens(const Syntax& syntax, const Edit& edit);
/// Whether the range lies in one that the edit replaces.
bool covers(const Edit& edit, Range range);
/// Sorts replacements that copy nothing, and drops those that lie inside another.
void dropCovered(std::vector<Replacement>& replacements);

/// The one edit, or none where it changes nothing.
Edits unlessEmpty(Edit edit);
/// Leaves out an edit that changes nothing, or that is in the list already.
void addOnce(Edits& edits, Edit edit);

} // namespace cureduce::transforms
