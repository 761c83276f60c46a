// Turns the checks of Clang's sanitizers into faults that name their values.

#include "oracle/reference/checks/checks.h"
#include "oracle/reference/instrument/source_walk.h"
#include "oracle/reference/sanitizer_calls.h"

#include <llvm/Analysis/ValueTracking.h>

namespace cureduce::checks {
namespace {

using enum FindingKind;

/// A marker carries 64 bits of each operand.
std::string integerText(std::uint64_t bits, const SanitizedType& type) {
  if (type.bits > 64)
    return fmt::format("0x...{:016x}", bits);
  return type.isSigned ? std::to_string(llvm::SignExtend64(bits, type.bits)) : std::to_string(bits);
}

std::string floatText(std::uint64_t bits, const SanitizedType& type) {
  if (type.bits == 32)
    return fmt::to_string(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
  return type.bits == 64 ? fmt::to_string(std::bit_cast<double>(bits)) : "the value";
}

Fault overflow(const SanitizerCall& call, std::string_view sign) {
  const auto wording = [sign, type = call.types[0]](Values values) {
    const std::string first = integerText(values[0], type);
    return values.size() == 1 ? fmt::format("-({}) overflows {}", first, type.spelling)
                              : fmt::format("{} {} {} overflows {}", first, sign,
                                            integerText(values[1], type), type.spelling);
  };
  return {SignedOverflow, wording, call.operands};
}

Fault shift(const SanitizerCall& call) {
  const auto wording = [shifted = call.types[0], counted = call.types[1]](Values values) {
    const std::string count = integerText(values[1], counted);
    if (values[1] >= shifted.bits)
      return fmt::format("a shift by {} is out of range for the {} bits of {}", count, shifted.bits,
                         shifted.spelling);
    const std::string value = integerText(values[0], shifted);
    return value.starts_with('-')
               ? fmt::format("{} << {} shifts a negative value", value, count)
               : fmt::format("{} << {} does not fit {}", value, count, shifted.spelling);
  };
  return {Shift, wording, call.operands};
}

Fault floatCast(const SanitizerCall& call) {
  const auto wording = [from = call.types[0], to = call.types[1]](Values values) {
    return fmt::format("{} is outside the range of {}", floatText(values[0], from), to.spelling);
  };
  return {FloatCast, wording, call.operands};
}

Fault invalidValue(const SanitizerCall& call) {
  const auto wording = [type = call.types[0]](Values values) {
    return fmt::format("{} is not a value of {}", integerText(values[0], type), type.spelling);
  };
  return {Assumption, wording, call.operands};
}

/// The variable that holds the array which is indexed right after the check.
const clang::VarDecl* indexedVariable(const Instrumenter& instrumenter, const SanitizerCall& call) {
  for (const llvm::Instruction& next : *call.place->getSuccessor(0))
    if (const auto* element = llvm::dyn_cast<llvm::GetElementPtrInst>(&next))
      return next.getDebugLoc() == call.place->getDebugLoc()
                 ? instrumenter.variableIn(*llvm::getUnderlyingObject(element))
                 : nullptr;
  return nullptr;
}

Fault outOfBounds(const Instrumenter& instrumenter, const SanitizerCall& call) {
  Fault fault{.kind = OutOfBounds, .operands = call.operands};
  std::string array = call.types[0].spelling;
  if (const clang::VarDecl* variable = indexedVariable(instrumenter, call)) {
    array += fmt::format(" in `{}`", variable->getNameAsString());
    fault.related = {instrumenter.declarationOf(*variable)};
    fault.cause = [name = variable->getNameAsString(), type = call.types[1]](Values values) {
      return emulator::causeOfOverrun("`" + name + "`",
                                      integerText(values[0], type).starts_with('-'));
    };
  }
  fault.wording = [array, type = call.types[1]](Values values) {
    return fmt::format("index {} is outside the {}", integerText(values[0], type), array);
  };
  return fault;
}

Fault missingReturn(const Instrumenter& instrumenter, const clang::FunctionDecl& function) {
  return {.kind = MissingReturn,
          .wording = fmt::format("`{}` ends without returning a value", function.getNameAsString()),
          .related = {instrumenter.declarationOf(function)},
          .location = locationOf(instrumenter.ast(), function.getEndLoc())};
}

Fault faultOf(const Instrumenter& instrumenter, const SanitizerCall& call) {
  static constexpr std::pair<llvm::StringLiteral, std::string_view> arithmetic[] = {
      {"add_overflow", "+"},
      {"sub_overflow", "-"},
      {"mul_overflow", "*"},
      {"negate_overflow", "-"}};
  for (const auto& [handler, sign] : arithmetic)
    if (call.handler == handler)
      return overflow(call, sign);
  if (call.handler == "shift_out_of_bounds")
    return shift(call);
  if (call.handler == "float_cast_overflow")
    return floatCast(call);
  if (call.handler == "load_invalid_value")
    return invalidValue(call);
  if (call.handler == "out_of_bounds")
    return outOfBounds(instrumenter, call);
  if (call.handler == "missing_return")
    return {MissingReturn, "a function ends without returning a value"};
  return {Assumption, "code that is declared unreachable is reached"};
}

/// Clang has one check for the two faults of a division.
void checkDivision(Instrumenter& instrumenter, const SanitizerCall& call) {
  llvm::IRBuilder<> builder(call.place);
  const auto wording = [type = call.types[0]](Values values) {
    return integerText(values[0], type) + " is divided by zero";
  };
  instrumenter.reportUnless(*call.place, builder.CreateIsNotNull(call.operands[1]),
                            {DivideByZero, wording, call.operands});
  if (call.types[0].isSigned)
    instrumenter.reportUnless(*call.place,
                              builder.CreateOr(call.holds, builder.CreateIsNull(call.operands[1])),
                              overflow(call, "/"));
}

/// Clang computes a sum or a product before its check, and a shift or a conversion after it.
llvm::Instruction* resultOf(const SanitizerCall& call, FindingKind kind) {
  if (kind == SignedOverflow) {
    for (llvm::Instruction& step : llvm::reverse(*call.place->getParent()))
      if (const auto* part = llvm::dyn_cast<llvm::ExtractValueInst>(&step))
        if (part->getIndices().front() == 0)
          return &step;
    return nullptr;
  }
  llvm::Instruction& next = call.place->getSuccessor(0)->front();
  return next.isShift() || llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst>(next) ? &next : nullptr;
}

/// Libraries compute values that they then discard, as for the lanes beyond a scan's end. So the
/// result is marked, as the compiler poisons it, and counts only if it is used.
void checkLibraryResult(Instrumenter& instrumenter, const SanitizerCall& call,
                        llvm::Instruction& result, Fault fault) {
  llvm::IRBuilder<> builder(call.place);
  // Libraries shift negative values on purpose, and NVIDIA's compiler wraps them.
  llvm::Value* holds =
      result.isShift()
          ? builder.CreateICmpULT(builder.CreateZExtOrTrunc(call.operands[1], builder.getInt64Ty()),
                                  builder.getInt64(call.types[0].bits))
          : call.holds;
  if (holds == builder.getTrue())
    return;
  if (llvm::is_contained({16U, 32U, 64U}, result.getType()->getScalarSizeInBits())) {
    fault.standing = Standing::FindingIfUsed;
    llvm::BasicBlock* next = call.place->getSuccessor(0);
    builder.SetInsertPoint(result.getParent() == next ? result.getNextNode() : &next->front());
    markUnless(builder, result, emulator::Undefined, holds);
  }
  instrumenter.reportUnless(*call.place, holds, std::move(fault));
}

void checkInLibrary(Instrumenter& instrumenter, const SanitizerCall& call) {
  if (call.handler == "divrem_overflow")
    return checkDivision(instrumenter, call);
  Fault fault = faultOf(instrumenter, call);
  // A library may work on items that were never set.
  fault.lanes = [](std::span<const emulator::MarkerOperand> operands) {
    emulator::LaneMask unset = 0;
    for (const emulator::MarkerOperand& operand : operands)
      unset |= operand.undefined;
    return ~unset;
  };
  const bool isArithmetic = llvm::is_contained({SignedOverflow, Shift, FloatCast}, fault.kind);
  if (llvm::Instruction* result = isArithmetic ? resultOf(call, fault.kind) : nullptr)
    return checkLibraryResult(instrumenter, call, *result, std::move(fault));
  if (fault.kind == Shift && llvm::isa<llvm::ConstantInt>(call.operands[1]))
    return;
  if (fault.kind == OutOfBounds || fault.kind == MissingReturn) {
    fault.standing = Standing::BlindSpot;
    fault.related.push_back({{}, "this is within the toolkit's code, which may do it on purpose"});
  }
  instrumenter.reportUnless(*call.place, call.holds, std::move(fault));
}

/// CUDA defines what intrinsics and atomics give for all operands, however a header spells that.
/// The inner code of cooperative groups computes only with lanes, and wraps in `(1 << lane) - 1`.
bool isDefinedByCuda(const llvm::Function& function) {
  const llvm::StringRef name = function.getSubprogram()->getName();
  return name.contains("atomic") ||
         function.getName().starts_with("_ZN18cooperative_groups4__v17details") ||
         (name.starts_with("__") && !function.getName().starts_with("_ZN"));
}

} // namespace

void checkSanitized(Instrumenter& instrumenter) {
  for (const UserFunction& function : instrumenter.functions())
    replaceSanitizerCalls(function.ir, [&](const SanitizerCall& call) {
      if (call.handler == "divrem_overflow")
        checkDivision(instrumenter, call);
      else
        instrumenter.reportUnless(*call.place, call.holds,
                                  call.handler == "missing_return"
                                      ? missingReturn(instrumenter, function.declaration)
                                      : faultOf(instrumenter, call));
    });
  for (llvm::Function& function : instrumenter.module())
    replaceSanitizerCalls(function, [&](const SanitizerCall& call) {
      if (isLibraryCode(function) && !isDefinedByCuda(function))
        checkInLibrary(instrumenter, call);
    });
}

} // namespace cureduce::checks
