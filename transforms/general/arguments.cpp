#include "transforms/general/arguments.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

/// `params.rows` belongs to `params`.
bool belongsTo(StringRef buffer, StringRef parameter) {
  return buffer.split('.').first == parameter;
}

bool pointsInto(const Value& value, StringRef parameter) {
  const auto inner = [&](const Value& each) { return pointsInto(each, parameter); };
  if (const auto* fields = std::get_if<Fields>(&value.form))
    return std::ranges::any_of(fields->members, inner, &NamedValue::value);
  if (const auto* elements = std::get_if<Elements>(&value.form))
    return std::ranges::any_of(elements->items, inner);
  const auto* pointer = std::get_if<Within>(&value.form);
  return pointer && belongsTo(pointer->buffer, parameter);
}

const std::string& keyOf(const Subject& subject, const ParmVarDecl& parameter) {
  return subject.signature.parameters.at(parameter.getFunctionScopeIndex()).name;
}

/// The outputs that an edit is about to change; null where none belongs to the parameter.
std::vector<std::string>* outputsToChange(const Subject& subject, StringRef key, Edit& edit) {
  const std::vector<std::string>& outputs = subject.kernelCase.oracle.outputs;
  if (std::ranges::none_of(outputs, [&](StringRef buffer) { return belongsTo(buffer, key); }))
    return nullptr;
  return edit.outputs ? &*edit.outputs : &edit.outputs.emplace(outputs);
}

} // namespace

bool isKernelParameter(const Syntax& syntax, const Decl& declaration) {
  return llvm::is_contained(syntax.kernel().parameters(), &declaration);
}

bool isPinned(const Subject& subject, const ParmVarDecl& parameter) {
  const auto parameters = subject.syntax.kernel().parameters();
  if (parameters.size() != subject.signature.parameters.size() ||
      llvm::any_of(parameters.drop_front(parameter.getFunctionScopeIndex() + 1),
                   [](const ParmVarDecl* later) { return later->getName().empty(); }))
    return true;
  const auto leadsHere = [&](const auto& entry) {
    return pointsInto(entry.second, keyOf(subject, parameter));
  };
  return std::ranges::any_of(subject.kernelCase.arguments, leadsHere) ||
         std::ranges::any_of(subject.kernelCase.globals, leadsHere);
}

void dropArgument(const Subject& subject, const ParmVarDecl& parameter, Edit& edit) {
  const std::string& key = keyOf(subject, parameter);
  edit.arguments[key] = std::nullopt;
  if (auto* outputs = outputsToChange(subject, key, edit))
    std::erase_if(*outputs, [&](StringRef buffer) { return belongsTo(buffer, key); });
}

void renameArgument(const Subject& subject, const ParmVarDecl& parameter, const std::string& name,
                    Edit& edit) {
  const std::string& key = keyOf(subject, parameter);
  if (const auto found = subject.kernelCase.arguments.find(key);
      found != subject.kernelCase.arguments.end()) {
    edit.arguments[key] = std::nullopt;
    edit.arguments[name] = found->second;
  }
  if (auto* outputs = outputsToChange(subject, key, edit))
    for (std::string& buffer : *outputs)
      if (belongsTo(buffer, key))
        buffer.replace(0, key.size(), name);
}

} // namespace cureduce::transforms::general
