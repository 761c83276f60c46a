#include "transforms/rewrite/arguments.h"

namespace cureduce::transforms {
namespace {

using namespace clang;

/// `params.rows` belongs to `params`.
bool belongsTo(StringRef buffer, StringRef owner) {
  return buffer.consume_front(owner) && (buffer.empty() || buffer.starts_with('.'));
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

void renameIn(std::string& buffer, const std::string& from, const std::string& to) {
  if (belongsTo(buffer, from))
    buffer.replace(0, from.size(), to);
}

void renameIn(Value& value, const std::string& from, const std::string& to) {
  if (auto* pointer = std::get_if<Within>(&value.form))
    renameIn(pointer->buffer, from, to);
  else if (auto* fields = std::get_if<Fields>(&value.form))
    for (NamedValue& member : fields->members)
      renameIn(member.value, from, to);
  else if (auto* elements = std::get_if<Elements>(&value.form))
    for (Value& item : elements->items)
      renameIn(item, from, to);
}

/// For the arguments or the globals: those of the case, and the edit's changes to them.
void renameIn(const std::map<std::string, Value>& given,
              std::map<std::string, std::optional<Value>>& changed, const std::string& from,
              const std::string& to) {
  for (const auto& [name, value] : given)
    if (pointsInto(value, from))
      changed.try_emplace(name, value);
  for (auto& [name, value] : changed)
    if (value)
      renameIn(*value, from, to);
}

/// The outputs that an edit is about to change; null where none belongs to `owner`.
std::vector<std::string>* outputsToChange(const Subject& subject, StringRef owner, Edit& edit) {
  std::vector<std::string> outputs = edit.outputs.value_or(subject.kernelCase.oracle.outputs);
  if (std::ranges::none_of(outputs, [&](StringRef buffer) { return belongsTo(buffer, owner); }))
    return nullptr;
  return &edit.outputs.emplace(std::move(outputs));
}

const std::string& keyOf(const Subject& subject, const ParmVarDecl& parameter) {
  return subject.signature.parameters.at(parameter.getFunctionScopeIndex()).name;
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

void appendParameters(const Syntax& syntax, const std::string& declarations, Edit& edit) {
  for (const FunctionDecl* declaration : syntax.kernel().redecls()) {
    const SourceLocation parenthesis = declaration->getFunctionTypeLoc().getRParenLoc();
    const std::uint32_t end = syntax.rangeOf(SourceRange(parenthesis)).value_or(Range{}).begin;
    const Range last = syntax.tokenBefore(end);
    edit.replace({syntax.text(last) == "void" ? last.begin : end, end}, {", " + declarations});
  }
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
  renameBuffer(subject, key, name, edit);
}

void renameBuffer(const Subject& subject, const std::string& from, const std::string& to,
                  Edit& edit) {
  if (auto* outputs = outputsToChange(subject, from, edit))
    for (std::string& output : *outputs)
      renameIn(output, from, to);
  renameIn(subject.kernelCase.arguments, edit.arguments, from, to);
  renameIn(subject.kernelCase.globals, edit.globals, from, to);
}

} // namespace cureduce::transforms
