#include "frontend/ptx/ptx_source.h"
#include "kernel/values/descriptor_types.h"
#include "kernel/values/raw_bytes.h"
#include "support/error.h"
#include "support/limits.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

namespace cureduce {
namespace {

using ptx::ScalarType;

/// For a parameter with no value yet: whether the kernel seems to take it for an address.
bool looksLikePointer(const ptx::Item& kernel, const ptx::Parameter& parameter) {
  llvm::StringSet<> holders{parameter.declaration.name};
  for (const ptx::Line& line : kernel.body) {
    const bool isLoad = line.name.starts_with("ld.param");
    for (const auto [index, operand] : llvm::enumerate(line.operands)) {
      const auto words = ptx::wordsIn(operand);
      if (words.empty() || !holders.contains(words.front()))
        continue;
      if (line.opcode() == "cvta" || (operand.starts_with('[') && !isLoad))
        return true;
      if (line.opcode() == "mad"
              ? index == 3
              : index == 1 && (isLoad || line.opcode() == "add" || line.opcode() == "mov"))
        holders.insert(line.operands[0]);
    }
  }
  return llvm::StringRef(parameter.text).contains(".ptr");
}

Type numberTypeOf(ScalarType declared, const Value* value) {
  const auto* integer = value != nullptr ? std::get_if<Integer>(&value->form) : nullptr;
  const std::uint64_t size = declared.size();
  if (declared.kind == ScalarType::Kind::BFloat16)
    return {Type::Kind::BFloat16, "bfloat16", size, size};
  if (size > 1 &&
      (declared.floating() || (value != nullptr && std::holds_alternative<double>(value->form))))
    return {size == 2 ? Type::Kind::Half : Type::Kind::Float,
            size == 2   ? "half"
            : size == 4 ? "float"
                        : "double",
            size, size};
  const std::string name = std::array{"char", "short", "int", "long long"}[std::countr_zero(size)];
  if (declared.kind == ScalarType::Kind::Signed || (integer != nullptr && *integer < 0))
    return {Type::Kind::Signed, size == 1 ? "signed char" : name, size, size};
  return {Type::Kind::Unsigned, "unsigned " + name, size, size};
}

TypeId addTypeOf(const ptx::Item& kernel, const ptx::Parameter& parameter, const Value* value,
                 std::vector<Type>& types) {
  const ptx::Declaration& declared = parameter.declaration;
  const auto* fields = value != nullptr ? std::get_if<Fields>(&value->form) : nullptr;
  if (declared.size == 0)
    fail(ExitStatus::BadInput, "a case cannot give the parameter `{}`", parameter.text);
  if (fields != nullptr && declared.size == sizeof(TensorMap) &&
      std::ranges::count(fields->members, "data", &NamedValue::name) != 0)
    return addTensorMapType(types);
  if (const auto* elements = value != nullptr ? std::get_if<Elements>(&value->form) : nullptr;
      elements != nullptr && isTextureOrSurface({.spelling = elements->type}))
    return addHandleType(types, llvm::StringRef(elements->type).trim("()"));
  if (fields != nullptr || declared.size != declared.type.size() || declared.type.packed)
    return addRawBytes(types, declared.size, declared.alignment,
                       fields != nullptr ? *fields : Fields{});
  const bool isPointer = value == nullptr ? looksLikePointer(kernel, parameter)
                                          : !std::holds_alternative<Integer>(value->form) &&
                                                !std::holds_alternative<double>(value->form);
  if (isPointer && declared.size == sizeof(std::uint64_t))
    return addPointerType(types);
  types.push_back(numberTypeOf(declared.type, value));
  return types.size() - 1;
}

/// As a case file may name it: by its name, by its name in PTX, or by its position.
const Value* valueFor(const Case& kernelCase, const std::vector<Variable>& parameters,
                      std::size_t position) {
  std::vector<std::string> keys{parameters[position].name, parameters[position].symbol};
  if (const std::string key = fmt::format("arg{}", position);
      std::ranges::count(parameters, key, &Variable::name) == 0)
    keys.push_back(key);
  for (const std::string& key : keys)
    if (const auto found = kernelCase.arguments.find(key); found != kernelCase.arguments.end())
      return &found->second;
  return nullptr;
}

} // namespace

std::string nameOfParameter(std::string_view symbol) {
  const llvm::StringRef number = llvm::StringRef(symbol).rsplit("_param_").second;
  return !number.empty() && llvm::all_of(number, llvm::isDigit) ? "arg" + number.str()
                                                                : std::string(symbol);
}

Signature signatureOfPtx(const std::vector<ptx::Item>& items, const Case& kernelCase) {
  const ptx::Item& kernel = kernelAmong(items, kernelCase.kernel);
  Signature signature{std::string(kernel.name), std::string(kernel.name)};
  std::uint64_t bytes = 0;
  for (const auto& [text, declared] : kernel.parameters) {
    limits::parameterBytes.enforce(bytes = llvm::SaturatingAdd(bytes, declared.size),
                                   declared.name);
    signature.parameters.push_back({nameOfParameter(declared.name), 0, std::string(declared.name)});
  }
  for (const auto [position, parameter] : llvm::enumerate(kernel.parameters))
    signature.parameters[position].type = addTypeOf(
        kernel, parameter, valueFor(kernelCase, signature.parameters, position), signature.types);

  for (const ptx::Item& item : items)
    for (const ptx::Declaration& declared : item.variables) {
      if (declared.space < ptx::StateSpace::Global || declared.size == 0)
        continue;
      const std::string name(declared.name);
      limits::globalBytes.enforce(bytes = llvm::SaturatingAdd(bytes, declared.size), name);
      const auto value = kernelCase.globals.find(name);
      const auto* fields =
          value != kernelCase.globals.end() ? std::get_if<Fields>(&value->second.form) : nullptr;
      signature.globals.push_back(
          {name,
           fields != nullptr
               ? addRawBytes(signature.types, declared.size, declared.alignment, *fields)
               : addByteArray(signature.types, declared.size, declared.alignment),
           name});
      if (declared.space == ptx::StateSpace::Global)
        signature.outputVariables.push_back(signature.globals.back());
    }
  for (const std::string_view tuning : kernel.tunings)
    if (ptx::Lexer lexer(tuning); lexer.accept(".maxntid") || lexer.accept(".reqntid"))
      for (signature.blockLimit = 1; !lexer.at(ptx::Token::Kind::End); lexer.accept(","))
        *signature.blockLimit *= ptx::readCount(lexer);
  return signature;
}

} // namespace cureduce
