#include "transforms/rewrite/case_values.h"

#include "transforms/rewrite/arguments.h"

namespace cureduce::transforms {
namespace {

Value changed(const Signature& signature, const Type& type, Value value, const std::string& path,
              const ValueChange& change) {
  if (std::optional<Value> replaced = change(type, value, path))
    return *replaced;
  if (auto* fields = std::get_if<Fields>(&value.form)) {
    for (NamedValue& named : fields->members)
      if (const auto member = std::ranges::find(type.members, named.name, &Member::name);
          member != type.members.end())
        named.value = changed(signature, signature.types[member->type], named.value,
                              path + "." + named.name, change);
  } else if (auto* elements = std::get_if<Elements>(&value.form);
             elements && type.kind != Type::Kind::Struct) {
    for (auto [index, item] : llvm::enumerate(elements->items))
      item = changed(signature, signature.types[type.element], item,
                     fmt::format("{}.{}", path, index), change);
  }
  return value;
}

Value zeroValue(const Type& type) {
  switch (type.kind) {
  case Type::Kind::Pointer:
    return {Null{}};
  case Type::Kind::Struct:
    return {Fields{}};
  case Type::Kind::Array:
    return {Elements{}};
  default:
    return {Integer{0}};
  }
}

/// The bytes of one member from each struct.
Blob memberBytes(const Signature& signature, const Type& record, std::size_t index,
                 const Blob& raw) {
  const Member& member = record.members[index];
  const std::uint64_t size = signature.types[member.type].size;
  Bytes kept;
  for (std::uint64_t at = member.bitOffset / 8; at + size <= raw.size(); at += record.size)
    llvm::append_range(kept, std::span(raw.bytes()).subspan(at, size));
  return Blob(std::move(kept));
}

} // namespace

void changeValues(const Subject& subject, const ValueChange& change, Edit& edit) {
  const auto visit = [&](const std::vector<Variable>& variables, const auto& values,
                         auto& settings) {
    for (const Variable& variable : variables) {
      const auto given = values.find(variable.name);
      if (given == values.end())
        continue;
      Value value = changed(subject.signature, subject.signature.types[variable.type],
                            given->second, variable.name, change);
      if (value != given->second)
        settings[variable.name] = std::move(value);
    }
  };
  visit(subject.signature.parameters, subject.kernelCase.arguments, edit.arguments);
  visit(subject.signature.globals, subject.kernelCase.globals, edit.globals);
}

Value memberValue(const Signature& signature, const Type& record, const Value& value,
                  std::size_t index) {
  const Member& member = record.members[index];
  if (const auto* fields = std::get_if<Fields>(&value.form))
    if (const auto named = std::ranges::find(fields->members, member.name, &NamedValue::name);
        named != fields->members.end())
      return named->value;
  if (const auto* list = std::get_if<Elements>(&value.form); list && index < list->items.size())
    return list->items[index];
  return zeroValue(signature.types[member.type]);
}

void keepOnlyMember(const Subject& subject, std::string_view record, std::size_t index,
                    Edit& edit) {
  const Signature& signature = subject.signature;
  std::vector<std::pair<std::string, std::string>> renamed;
  const auto project = [&](const Type& type, const Value& value,
                           const std::string& path) -> std::optional<Value> {
    if (type.kind == Type::Kind::Struct && type.spelling == record) {
      renamed.emplace_back(path + "." + type.members[index].name, path);
      return memberValue(signature, type, value, index);
    }
    const auto* elements = std::get_if<Elements>(&value.form);
    const Type& element = signature.types[type.element];
    if (!elements || elements->raw.empty() || element.spelling != record)
      return std::nullopt;
    return Value{Elements{.count = elements->count,
                          .raw = memberBytes(signature, element, index, elements->raw)}};
  };
  changeValues(subject, project, edit);
  for (const auto& [from, to] : renamed)
    renameBuffer(subject, from, to, edit);
}

std::optional<Value> caseValueOf(const clang::APValue& constant, clang::QualType type) {
  if (constant.isInt() && constant.getInt().getBitWidth() <= 64)
    return Value{constant.getInt().isSigned() ? Integer{constant.getInt().getSExtValue()}
                                              : Integer{constant.getInt().getZExtValue()}};
  if (constant.isFloat())
    return Value{constant.getFloat().convertToDouble()};
  if (constant.isArray()) {
    Elements elements{.count = constant.getArraySize()};
    for (unsigned index = 0; index < constant.getArrayInitializedElts(); ++index) {
      const auto item = caseValueOf(constant.getArrayInitializedElt(index),
                                    type->getAsArrayTypeUnsafe()->getElementType());
      if (!item)
        return std::nullopt;
      elements.items.push_back(*item);
    }
    return Value{elements};
  }
  if (!constant.isStruct() || constant.getStructNumBases() > 0)
    return std::nullopt;
  Fields fields;
  for (const clang::FieldDecl* field : type->getAsRecordDecl()->fields()) {
    const auto member =
        caseValueOf(constant.getStructField(field->getFieldIndex()), field->getType());
    if (!member)
      return std::nullopt;
    fields.members.push_back({field->getNameAsString(), *member});
  }
  return Value{fields};
}

} // namespace cureduce::transforms
