#include "oracle/reference/markers.h"

#include <llvm/IR/PatternMatch.h>

namespace cureduce {
namespace {

constexpr llvm::StringLiteral markerPrefix = "cureduce.";

/// The class of PTX register that holds the type.
char constraintFor(const llvm::Type& type) {
  if (type.isFloatTy())
    return 'f';
  if (type.isDoubleTy())
    return 'd';
  switch (type.getScalarSizeInBits()) {
  case 1:
    return 'b';
  case 16:
    return 'h';
  case 32:
    return 'r';
  default:
    return 'l';
  }
}

/// An asm statement, put together operand by operand.
class Statement {
public:
  explicit Statement(llvm::Type* result) : result_(result) {
    if (!result->isVoidTy())
      constraints_.push_back({'=', constraintFor(*result)});
  }

  /// Returns how the statement's text names the value.
  std::string add(llvm::Value* value) {
    arguments_.push_back(value);
    types_.push_back(value->getType());
    constraints_.push_back({constraintFor(*value->getType())});
    return fmt::format("${}", constraints_.size() - 1);
  }

  llvm::CallInst* emit(llvm::IRBuilderBase& builder, const std::string& text) const {
    auto* type = llvm::FunctionType::get(result_, types_, false);
    return builder.CreateCall(
        llvm::InlineAsm::get(type, text, llvm::join(constraints_, ","), /*hasSideEffects=*/true),
        arguments_);
  }

private:
  llvm::Type* result_;
  std::vector<llvm::Value*> arguments_;
  std::vector<llvm::Type*> types_;
  std::vector<std::string> constraints_;
};

llvm::Value* inRegister(llvm::IRBuilderBase& builder, llvm::Value* value) {
  const llvm::Type* type = value->getType();
  if (type->is16bitFPTy())
    return builder.CreateBitCast(value, builder.getInt16Ty());
  if (!type->isIntegerTy())
    return value;
  const unsigned bits = std::clamp(std::bit_ceil(type->getIntegerBitWidth()), 16U, 64U);
  return builder.CreateZExtOrTrunc(value, builder.getIntNTy(bits));
}

std::string guardOf(const MarkerCall& marker, Statement& statement) {
  using namespace llvm::PatternMatch;
  if (marker.unless == nullptr)
    return "";
  if (llvm::Value* negated = nullptr; match(marker.unless, m_Not(m_Value(negated))))
    return fmt::format("@{} ", statement.add(negated));
  return fmt::format("@!{} ", statement.add(marker.unless));
}

} // namespace

const llvm::InlineAsm* asmOf(const llvm::Value& value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&value);
  return call != nullptr ? llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand()) : nullptr;
}

llvm::CallInst* emitMarker(llvm::IRBuilderBase& builder, const MarkerCall& marker) {
  Statement statement(marker.result != nullptr ? marker.result : builder.getVoidTy());
  std::vector<std::string> operands;
  if (marker.result != nullptr)
    operands.emplace_back("$0");
  for (llvm::Value* operand : marker.operands) {
    const auto* number = llvm::dyn_cast<llvm::ConstantInt>(operand);
    operands.push_back(number != nullptr ? std::to_string(number->getLimitedValue())
                                         : statement.add(inRegister(builder, operand)));
  }
  if (!marker.text.empty())
    operands.push_back(fmt::format("\"{}\"", llvm::join(llvm::split(marker.text, '$'), "$$")));
  const std::string guard = guardOf(marker, statement);
  return statement.emit(builder, fmt::format("{}{}{} {};", guard, markerPrefix.data(), marker.name,
                                             fmt::join(operands, ", ")));
}

llvm::Instruction* markedWhere(llvm::IRBuilderBase& builder, llvm::Value* value, std::uint8_t mark,
                               llvm::Value* where) {
  llvm::Value* marks = builder.CreateSelect(where, builder.getInt32(mark), builder.getInt32(0));
  return emitMarker(builder,
                    {.name = "mark", .operands = {value, marks}, .result = value->getType()});
}

llvm::Instruction& markUnless(llvm::IRBuilderBase& builder, llvm::Value& value, std::uint8_t mark,
                              llvm::Value* unless) {
  llvm::Instruction* marked = markedWhere(builder, &value, mark, builder.CreateNot(unless));
  value.replaceUsesWithIf(marked, [&](const llvm::Use& use) { return use.getUser() != marked; });
  return *marked;
}

std::string_view markerNameOf(const llvm::Value& value) {
  const llvm::InlineAsm* statement = asmOf(value);
  llvm::StringRef text = statement != nullptr ? statement->getAsmString() : "";
  if (text.starts_with('@'))
    text = text.split(' ').second;
  return text.consume_front(markerPrefix) ? text.split(' ').first : "";
}

bool isSealed(const llvm::Function& function) {
  return markerNameOf(*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()) == "seal";
}

void keepAlive(llvm::IRBuilderBase& builder, llvm::Value* value) {
  Statement statement(builder.getVoidTy());
  statement.add(inRegister(builder, value));
  statement.emit(builder, "");
}

bool onlyWatches(const llvm::Value& value) {
  const llvm::InlineAsm* statement = asmOf(value);
  return !markerNameOf(value).empty() ||
         (statement != nullptr && statement->getAsmString().empty() && value.getType()->isVoidTy());
}

} // namespace cureduce
