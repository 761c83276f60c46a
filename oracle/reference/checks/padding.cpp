// Clang copies and initialises a struct with its padding, and NVIDIA's compiler member by member.
// So the padding holds no value afterwards.

#include "oracle/reference/checks/checks.h"
#include "oracle/reference/checks/layout.h"
#include "oracle/reference/checks/source_walk.h"

namespace cureduce::checks {
namespace {

/// Each byte costs instructions, so the padding beyond so many keeps Clang's value.
constexpr std::size_t mostBytes = 256;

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

/// A `memcpy` or `memset` that the user writes is a call of the library, and never comes here.
Offsets paddingWrittenBy(const Instrumenter& instrumenter, const llvm::MemIntrinsic& write) {
  const auto* length = llvm::dyn_cast<llvm::ConstantInt>(write.getLength());
  if (length == nullptr)
    return {};
  if (const llvm::MDNode* members = write.getMetadata(llvm::LLVMContext::MD_tbaa_struct))
    return gapsBetween(*members, length->getZExtValue());
  Offsets padding;
  if (const clang::VarDecl* variable = instrumenter.variableIn(*write.getRawDest())) {
    const Layout layout(instrumenter.ast(), variable->getType());
    llvm::copy_if(llvm::seq(length->getZExtValue()), std::back_inserter(padding),
                  [&](std::uint64_t offset) { return layout.isPadding(offset); });
  }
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
  for (const std::uint64_t offset : padding.take_front(mostBytes))
    builder.CreateStore(
        byte, builder.CreateConstGEP1_64(builder.getInt8Ty(), write.getRawDest(), offset));
}

} // namespace

void markCopiedPadding(Instrumenter& instrumenter) {
  for (const UserFunction& function : instrumenter.functions())
    for (llvm::MemIntrinsic* write : allOf<llvm::MemIntrinsic>(function.ir))
      if (const Offsets padding = paddingWrittenBy(instrumenter, *write); !padding.empty())
        markPadding(*write, padding);
}

} // namespace cureduce::checks
