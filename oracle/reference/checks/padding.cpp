// Clang copies and initialises a struct with its padding, and NVIDIA's compiler member by member.
// So the padding holds no value afterwards.

#include "oracle/reference/checks/checks.h"
#include "oracle/reference/instrument/layout.h"
#include "oracle/reference/instrument/source_walk.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace cureduce::checks {
namespace {

/// Beyond so many bytes, a loop marks them.
constexpr std::size_t mostSingleStores = 16;

using Offsets = std::vector<std::uint64_t>;

/// `members` is a `!tbaa.struct`: an offset, a size and a type for each, in order.
Offsets gapsBetween(const llvm::MDNode& members, std::uint64_t size) {
  const auto number = [&](unsigned index) {
    return llvm::mdconst::extract<llvm::ConstantInt>(members.getOperand(index))->getZExtValue();
  };
  Offsets gaps;
  std::uint64_t end = 0;
  for (unsigned index = 0; index < members.getNumOperands(); index += 3) {
    llvm::append_range(gaps, llvm::seq(std::min(end, number(index)), number(index)));
    end = std::max(end, number(index) + number(index + 1));
  }
  llvm::append_range(gaps, llvm::seq(std::min(end, size), size));
  return gaps;
}

using CopiedTypes = std::map<const llvm::Instruction*, clang::QualType>;

/// Clang tells nothing of the members where it copies a struct with base classes.
void addCopiedTypes(const clang::ASTContext& ast, const UserFunction& function,
                    CopiedTypes& types) {
  forEachEvaluated(function.declaration, [&](Path path) {
    if (!llvm::isa<clang::CXXConstructExpr, clang::CXXOperatorCallExpr>(path.back()))
      return;
    const auto& copy = llvm::cast<clang::Expr>(*path.back());
    const clang::CXXRecordDecl* record = copy.getType()->getAsCXXRecordDecl();
    if (record == nullptr || !record->hasDefinition() || !record->isTriviallyCopyable() ||
        record->getNumBases() == 0)
      return;
    for (llvm::Instruction* step : instructionsOf(ast, copy.getSourceRange(), function.ir))
      if (const auto* write = llvm::dyn_cast<llvm::MemCpyInst>(step))
        if (write->getLengthInBytes() && write->getLengthInBytes()->getSExtValue() ==
                                             ast.getTypeSizeInChars(copy.getType()).getQuantity())
          types.emplace(write, copy.getType());
  });
}

/// A `memcpy` or `memset` that the user writes is a call of the library, and has no type.
Offsets paddingWrittenBy(const Instrumenter& instrumenter, const llvm::MemIntrinsic& write,
                         const CopiedTypes& types) {
  const auto* length = llvm::dyn_cast<llvm::ConstantInt>(write.getLength());
  if (length == nullptr)
    return {};
  if (const llvm::MDNode* members = write.getMetadata(llvm::LLVMContext::MD_tbaa_struct))
    return gapsBetween(*members, length->getZExtValue());
  const clang::VarDecl* variable = instrumenter.variableIn(*write.getRawDest());
  const auto copied = types.find(&write);
  if (variable == nullptr && copied == types.end())
    return {};
  const Layout layout(instrumenter.ast(), variable ? variable->getType() : copied->second);
  Offsets padding;
  llvm::copy_if(llvm::seq(length->getZExtValue()), std::back_inserter(padding),
                [&](std::uint64_t offset) { return layout.isPadding(offset); });
  return padding;
}

/// Undefined bits stay in their place through later copies, where a mark would spread to the
/// members that share a register with them. Zero lies beneath, so that all threads store the same
/// value.
llvm::Value* undefinedByte(llvm::Function& function) {
  llvm::IRBuilder<> builder(&function.getEntryBlock().front());
  llvm::Value* local = builder.CreateAlloca(builder.getInt8Ty());
  builder.SetInsertPoint(&entryOf(function));
  builder.CreateStore(builder.getInt8(0), local);
  emitMarker(builder, {"start", {local, builder.getInt64(1)}});
  return builder.CreateLoad(builder.getInt8Ty(), local);
}

void markPadding(llvm::MemIntrinsic& write, llvm::ArrayRef<std::uint64_t> padding) {
  llvm::Value* byte = undefinedByte(*write.getFunction());
  llvm::IRBuilder<> builder(write.getNextNode());
  builder.SetCurrentDebugLocation(write.getDebugLoc());
  const auto markAt = [&](llvm::Value* offset) {
    builder.CreateStore(byte, builder.CreatePtrAdd(write.getRawDest(), offset));
  };
  if (padding.size() <= mostSingleStores) {
    for (const std::uint64_t offset : padding)
      markAt(builder.getInt64(offset));
    return;
  }
  constexpr unsigned globalSpace = 1;
  llvm::Constant* offsets = llvm::ConstantDataArray::get(write.getContext(), padding);
  auto* table = new llvm::GlobalVariable(*write.getModule(), offsets->getType(), true,
                                         llvm::GlobalValue::PrivateLinkage, offsets, "padding",
                                         nullptr, llvm::GlobalValue::NotThreadLocal, globalSpace);
  const auto [body, index] = llvm::SplitBlockAndInsertSimpleForLoop(
      builder.getInt64(padding.size()), builder.GetInsertPoint());
  builder.SetInsertPoint(body);
  builder.SetCurrentDebugLocation(write.getDebugLoc());
  markAt(builder.CreateLoad(builder.getInt64Ty(),
                            builder.CreateGEP(builder.getInt64Ty(), table, index)));
}

} // namespace

void markCopiedPadding(Instrumenter& instrumenter) {
  CopiedTypes types;
  for (const UserFunction& function : instrumenter.functions())
    addCopiedTypes(instrumenter.ast(), function, types);
  for (llvm::Function& function : instrumenter.module())
    for (llvm::MemIntrinsic* write : allOf<llvm::MemIntrinsic>(function))
      if (const Offsets padding = paddingWrittenBy(instrumenter, *write, types); !padding.empty())
        markPadding(*write, padding);
}

} // namespace cureduce::checks
