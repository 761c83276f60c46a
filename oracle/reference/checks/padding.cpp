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

void markPadding(llvm::MemIntrinsic& write, llvm::ArrayRef<std::uint64_t> padding) {
  llvm::IRBuilder<> builder(write.getNextNode());
  builder.SetCurrentDebugLocation(write.getDebugLoc());
  llvm::Value* marked =
      emitMarker(builder, {.name = "mark",
                           .operands = {builder.getInt16(0), builder.getInt32(emulator::Undefined)},
                           .result = builder.getInt16Ty()});
  llvm::Value* byte = builder.CreateTrunc(marked, builder.getInt8Ty());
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
