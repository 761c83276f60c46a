// Delta debugging on the edits of a cure.
#pragma once

#include "kernel/edit/edit.h"

#include <functional>
#include <stop_token>

namespace cureduce {

using EditSet = std::vector<const Edit*>;
/// The token is as for `IndexTest`.
using CureTest = std::function<bool(const EditSet&, const std::stop_token&)>;

/// A part of `cure` that still `cures`, and that was seen not to without any one of its edits.
/// Nothing where time runs out before that is known. The likeliest edits come first in `cure`.
std::optional<EditSet> neededEdits(EditSet cure, unsigned jobs, const CureTest& cures,
                                   const std::function<bool()>& isLate);

} // namespace cureduce
