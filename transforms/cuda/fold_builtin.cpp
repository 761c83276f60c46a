// Replaces `threadIdx.x` and its kin by their value, where the launch gives all threads the same.

#include "transforms/rewrite/literals.h"
#include "transforms/syntax/thread_index.h"

namespace cureduce::transforms::cuda {

Edits foldBuiltins(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  const Launch& launch = subject.kernelCase.launch;
  const auto lastOf = [](const Dim3& shape) { return Dim3{shape.x - 1, shape.y - 1, shape.z - 1}; };
  const ThreadId last{.block = lastOf(launch.grid), .thread = lastOf(launch.block)};

  for (const IndexUse& use : indexUsesOf(syntax))
    if (const std::uint32_t value = valueIn(use, launch, last);
        value == valueIn(use, launch, ThreadId{}))
      if (const std::optional<Code> literal = literalFor(syntax, *use.expression, value))
        edits.push_back(editOf(replaceExpression(syntax, *use.expression, *literal)));
  return edits;
}

} // namespace cureduce::transforms::cuda
