// Makes a `__constant__` or `__device__` variable a parameter of the kernel, with its value from
// the case or from its initialiser, or else puts an integer's value in the place of its uses.

#include "transforms/cuda/parameters.h"
#include "transforms/rewrite/case_values.h"
#include "transforms/rewrite/removal.h"

namespace cureduce::transforms::cuda {
namespace {

using namespace clang;

std::optional<Value> firstValueOf(const Subject& subject, const VarDecl& variable) {
  const auto& globals = subject.kernelCase.globals;
  std::optional<Value> value;
  if (const auto given = globals.find(variable.getQualifiedNameAsString()); given != globals.end())
    value = given->second;
  else if (const APValue* constant = variable.hasInit() ? variable.evaluateValue() : nullptr)
    value = caseValueOf(*constant, variable.getType());
  else if (variable.getType()->isArithmeticType())
    value = Value{Integer{0}};
  else if (variable.getType()->isArrayType())
    value = Value{Elements{}};
  const ConstantArrayType* array = subject.syntax.ast().getAsConstantArrayType(variable.getType());
  if (auto* elements = value && array ? std::get_if<Elements>(&value->form) : nullptr)
    elements->count = array->getZExtSize();
  return value;
}

std::optional<Edit> makeLiteral(const Syntax& syntax, const VarDecl& variable, const Value& value) {
  const auto* integer = std::get_if<Integer>(&value.form);
  if (!integer || !variable.getType()->isIntegerType())
    return std::nullopt;
  return removeWithValue(syntax, variable, static_cast<std::uint64_t>(*integer));
}

} // namespace

Edits moveGlobals(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const VarDecl* variable : syntax.all<VarDecl>()) {
    const std::string name = variable->getQualifiedNameAsString();
    const auto isNamed = [&](const Variable& global) { return global.name == name; };
    if (!variable->isFileVarDecl() || variable->isTemplated() ||
        llvm::none_of(subject.signature.globals, isNamed))
      continue;
    const std::optional<Value> value = firstValueOf(subject, *variable);
    if (!value)
      continue;
    for (auto edit :
         {makeLiteral(syntax, *variable, *value), makeParameter(syntax, *variable, *value)})
      if (edit) {
        edit->globals[name] = std::nullopt;
        edits.push_back(std::move(*edit));
      }
  }
  return edits;
}

} // namespace cureduce::transforms::cuda
