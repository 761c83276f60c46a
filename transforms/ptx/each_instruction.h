// Makes the edits of a transform that looks at one instruction at a time.
#pragma once

#include "transforms/ptx/draft.h"

namespace cureduce::transforms::assembly {

/// Each edit costs a sweep of its function, so of a long function only evenly spread lines get one.
/// The next parse, which is shorter, has others.
Edits editEachInstruction(const PtxSubject& subject, auto visit) {
  constexpr std::size_t mostLines = 300;
  Edits edits;
  for (const PtxFunction& function : subject.functions) {
    const std::size_t stride = function.instructions.size() / mostLines + 1;
    for (std::size_t index = function.instructions.size(); index > 0;
         index -= std::min(stride, index))
      visit(function, function.instructions[index - 1], edits);
  }
  return edits;
}

} // namespace cureduce::transforms::assembly
