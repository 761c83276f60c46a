#include "oracle/emulator/code/computations.h"

#include "oracle/emulator/code/addresses.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace cureduce::emulator {
namespace {

std::uint64_t sharedToGeneric(std::uint64_t address) { return address + sharedBase; }

/// An address of another space stays as it is, so that its use is seen for what it is.
std::uint64_t genericToShared(std::uint64_t address) {
  return regionOf(address) == AddressRegion::Shared ? address - sharedBase : address;
}

template <AddressRegion Region>
std::uint64_t isIn(std::uint64_t address) {
  return regionOf(address) == Region;
}

std::uint64_t isInOwnBlock(std::uint64_t address) {
  return regionOf(address) == AddressRegion::Shared && !blockNamedBy(address);
}

template <std::uint64_t (*Function)(std::uint64_t)>
Operation onAddress(std::string_view result) {
  const auto compute = [](const Operation&, Lanes* const* results, const Lanes* const* operands) {
    std::ranges::transform(*operands[0], results[0]->begin(), Function);
  };
  return {.compute = compute, .results = result, .operands = "l"};
}

std::optional<Operation> addressOperation(llvm::StringRef spelling) {
  const bool toGeneric = !spelling.starts_with("cvta.to.");
  if (spelling.consume_front("isspacep."))
    return llvm::StringSwitch<std::optional<Operation>>(spelling)
        .Case("global", onAddress<isIn<AddressRegion::Global>>("p"))
        .Cases({"shared", "shared::cta"}, onAddress<isInOwnBlock>("p"))
        .Case("shared::cluster", onAddress<isIn<AddressRegion::Shared>>("p"))
        .Case("const", onAddress<isIn<AddressRegion::Constant>>("p"))
        .Case("local", onAddress<isIn<AddressRegion::Local>>("p"))
        .Default(std::nullopt);
  if (!spelling.consume_front(toGeneric ? "cvta." : "cvta.to.") || !spelling.consume_back(".u64"))
    return std::nullopt;
  if (llvm::is_contained({"shared", "shared::cta", "shared::cluster"}, spelling))
    return toGeneric ? onAddress<sharedToGeneric>("l") : onAddress<genericToShared>("l");
  return std::nullopt;
}

/// In all spaces but the shared one, an address is its own generic address.
bool keepsAddress(llvm::StringRef spelling) {
  return (spelling.consume_front("cvta.to.") || spelling.consume_front("cvta.")) &&
         llvm::is_contained({"global.u64", "local.u64", "const.u64", "param.u64"}, spelling);
}

Role floatRole(llvm::StringRef spelling) {
  const llvm::StringRef mnemonic = spelling.split('.').first;
  const bool toIntegral = llvm::any_of(llvm::split(spelling, '.'), [](llvm::StringRef word) {
    return llvm::is_contained({"rni", "rzi", "rmi", "rpi"}, word);
  });
  return llvm::StringSwitch<Role>(mnemonic)
      .Cases({"set", "setp"}, Role::FloatCompare)
      .Case("testp", spelling.contains("normal") ? Role::FloatOther : Role::FloatMonotone)
      .Cases({"rcp", "sqrt"}, Role::FloatMonotone)
      .Case("cvt", toIntegral ? Role::FloatMonotone : Role::FloatCopy)
      .Cases({"neg", "abs", "copysign"}, Role::FloatCopy)
      .Case("div", Role::FloatDivide)
      .Case("mul", Role::FloatMultiply)
      .Cases({"fma", "mad"}, Role::FloatMultiplyAdd)
      .Cases({"add", "sub"}, Role::FloatAdd)
      .Cases({"min", "max"}, Role::FloatMinMax)
      .Default(Role::FloatOther);
}

const MathFunction* functionOf(llvm::StringRef mnemonic) {
  return mathFunctionNamed(llvm::StringSwitch<llvm::StringRef>(mnemonic)
                               .Case("div", "fdivide")
                               .Case("ex2", "exp2")
                               .Case("lg2", "log2")
                               .Default(mnemonic));
}

/// A copy of the sign is no byte of a float.
std::optional<std::uint64_t> bitsThatSplitBytes(llvm::StringRef mnemonic,
                                                const Operation& operation) {
  const auto& types = operation.modifiers.types;
  if (operation.flow != Operation::Flow::Moves)
    return std::nullopt;
  if (mnemonic == "mov" || mnemonic == "movmatrix" ||
      (mnemonic == "cvt" && (!types[1].isSigned() || types[0].bits <= types[1].bits)))
    return 0;
  if (mnemonic == "prmt")
    return 0x8888;
  if (llvm::is_contained({"shl", "shr", "shf", "bfe", "bfi"}, mnemonic) && !types[0].isSigned())
    return 7;
  return std::nullopt;
}

Role integerRole(llvm::StringRef spelling, const Operation& operation) {
  const bool wide = llvm::StringRef("wWlL").contains(operation.results[0]);
  if (spelling.contains(".hi.") || spelling.contains(".sat.") || operation.writesCarry)
    return Role::Other;
  return llvm::StringSwitch<Role>(spelling.split('.').first)
      .Case("cvta", Role::Copy)
      .Case("cvt", wide && operation.operands.size() == 1 ? Role::Copy : Role::Other)
      .Case("add", Role::Add)
      .Case("sub", Role::Subtract)
      .Case("mad", Role::MultiplyAdd)
      .Case("setp", Role::Compare)
      .Case("isspacep", Role::Compare)
      .Case("and", Role::And)
      .Cases({"or", "xor"}, Role::SetBits)
      .Case("rem", Role::Remainder)
      .Default(Role::Other);
}

Opcode opcodeOf(const Operation& operation) {
  const std::size_t count = operation.operands.size();
  const bool plain = operation.results.size() == 1 && !operation.warpWide;
  return plain && count >= 1 && count <= 3 ? Opcode::ComputeOne : Opcode::Compute;
}

} // namespace

std::optional<Form> computationOf(std::string_view spelling, unsigned results, unsigned operands) {
  if (keepsAddress(spelling))
    spelling = "mov.b64";
  std::optional<Operation> operation = addressOperation(spelling);
  if (!operation || results != 1 || operands != 1)
    operation = findOperation(spelling, results, operands);
  if (!operation)
    return std::nullopt;
  Form form{
      .spelling = std::string(spelling), .opcode = opcodeOf(*operation), .operation = *operation};
  bool floating = operation->floating;
  for (const llvm::StringRef word : llvm::split(spelling, '.')) {
    const std::optional<ptx::ScalarType> type = ptx::scalarTypeNamed(word);
    floating |= type && type->floating();
    if (type && form.type.bits == 0)
      form.type = *type;
  }
  const llvm::StringRef mnemonic = llvm::StringRef(spelling).split('.').first;
  if (mnemonic == "mov" || mnemonic == "selp")
    form.role = mnemonic == "mov" ? Role::Copy : Role::Select;
  else
    form.role = floating ? floatRole(spelling) : integerRole(spelling, *operation);
  form.function = floating ? functionOf(mnemonic) : nullptr;
  form.bitsThatSplitBytes = bitsThatSplitBytes(mnemonic, *operation);
  form.passesMarks = form.role < Role::FloatOther && operation->unspecified == nullptr &&
                     (!floating || form.role != Role::Select);
  if (spelling.starts_with("mov.") && results == 1 && operands == 1)
    form.opcode = Opcode::Move;
  return form;
}

} // namespace cureduce::emulator
