// Takes from the hardware the choices that mark all that follows them: the tickets of an atomic
// counter go by the number of the block, the warp or the thread, and the whole warp is active.

#include "transforms/cuda/calls.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::cuda {
namespace {

/// The number of a block or a thread among all those of `shape`.
std::string numberIn(const Dim3& shape, std::string_view index) {
  if (shape.volume() == shape.x)
    return fmt::format("{}.x", index);
  return fmt::format("({0}.x + {1} * ({0}.y + {2} * {0}.z))", index, shape.x, shape.y);
}

Edit withTickets(const Syntax& syntax, const std::string& ticket) {
  const std::string scaled = ticket + " * $1";
  const std::string scaledByMember = ticket + " * $0";
  const CallPattern patterns[] = {{"atomicAdd*", scaled},
                                  {"atomicInc*", ticket},
                                  {"fetch_add", scaledByMember},
                                  {"__activemask", "~0u"}};
  Edit edit;
  for (const auto* call : syntax.all<clang::CallExpr>()) {
    const clang::QualType type = call->getType();
    if (isDiscarded(syntax, *call) || type->isFloatingType())
      continue;
    if (const auto code =
            plainCode(syntax, patterns, calleeName(*call), writtenArguments(syntax, *call)))
      edit.replacements.push_back(replaceExpression(
          syntax, *call, type->isDependentType() ? *code : castTo(syntax, type, *code)));
  }
  return edit;
}

} // namespace

Edits fixOrder(const Subject& subject) {
  const Launch& launch = subject.kernelCase.launch;
  const std::string block = numberIn(launch.grid, "blockIdx");
  const std::string thread = fmt::format("({} * {} + {})", block, launch.block.volume(),
                                         numberIn(launch.block, "threadIdx"));
  Edits edits;
  for (const std::string& ticket : {thread, block, thread + " / 32"})
    if (Edit edit = withTickets(subject.syntax, ticket);
        !edit.replacements.empty() && !llvm::is_contained(edits, edit))
      edits.push_back(std::move(edit));
  return edits;
}

} // namespace cureduce::transforms::cuda
