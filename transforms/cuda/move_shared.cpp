// Makes a `__shared__` variable a local, or an array of them a buffer that the kernel is given.

#include "transforms/cuda/parameters.h"
#include "transforms/rewrite/edits.h"
#include "transforms/syntax/token_view.h"

namespace cureduce::transforms::cuda {
namespace {

using namespace clang;

/// A dynamic array has as many elements as the launch gives it room for.
std::uint64_t extentOf(const Subject& subject, const ArrayType& array) {
  if (const auto* sized = dyn_cast<ConstantArrayType>(&array))
    return sized->getZExtSize();
  const auto size = subject.syntax.ast().getTypeSizeInCharsIfKnown(array.getElementType());
  return size && !size->isZero() ? subject.kernelCase.launch.sharedBytes / size->getQuantity() : 0;
}

Edit makeLocal(const Syntax& syntax, const VarDecl& variable, std::uint64_t extent) {
  const TokenView tokens(syntax);
  const Range declaration = syntax.rangeOf(*syntax.statementOf(variable));
  Edit edit;
  for (const std::string_view word : {"__shared__", "__device__", "extern", "static"})
    for (const int index : tokens.find(word, declaration))
      edit.remove(tokens.range(index));
  if (variable.getType()->isIncompleteArrayType())
    edit.insert(tokens.range(tokens.at(variable.getLocation()) + 1).end,
                join(std::to_string(extent)));
  return edit;
}

} // namespace

Edits moveSharedMemory(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const VarDecl* variable : syntax.all<VarDecl>()) {
    if (!variable->hasAttr<CUDASharedAttr>())
      continue;
    const ArrayType* array = syntax.ast().getAsArrayType(variable->getType());
    const std::uint64_t extent = array && !array->isDependentType() ? extentOf(subject, *array) : 0;
    if (extent > 0 && array->getElementType()->isArithmeticType())
      if (auto edit = makeParameter(syntax, *variable, {Elements{.count = extent}}))
        edits.push_back(std::move(*edit));
    if (syntax.statementOf(*variable) && (extent > 0 || !variable->hasExternalStorage()))
      addOnce(edits, makeLocal(syntax, *variable, extent));
  }
  return edits;
}

} // namespace cureduce::transforms::cuda
