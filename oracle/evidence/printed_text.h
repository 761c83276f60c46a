// Compares a device's printed text with the reference's calls of `printf`, in any order.
//
// A GPU does not tell where one call's text ends, and a marked value matches any other, so a text
// may be cut into calls in many ways. The comparison does not search for the right way. It asks
// what every right text must satisfy: the text can be cut into the calls' patterns, with no more
// pieces than there are calls; each pattern occurs in such cuts as often as it was called; and the
// numbers fit their ranges. So a right text is never evidence. A wrong one can pass only where it
// can be cut in several ways, as when numbers are printed with nothing between them.
#pragma once

#include "oracle/evidence/comparison.h"

namespace cureduce {

/// Empty where a difference would mean nothing, since a buffer may have lost calls, or where the
/// text is too ambiguous to compare.
std::optional<BufferComparison> comparePrinted(const emulator::Outcome& reference,
                                               const Execution& actual);

/// Marks the calls that another legal execution does not make alike.
void addOtherOrder(emulator::Printing& own, const emulator::Printing& other);

} // namespace cureduce
