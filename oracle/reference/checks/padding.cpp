// Clang copies a struct with its padding, and NVIDIA's compiler member by member. So the padding of
// a copy holds no value.

#include "oracle/reference/checks/checks.h"
#include "oracle/reference/checks/source_walk.h"

namespace cureduce::checks {
namespace {

/// `members` is a `!tbaa.struct`: an offset, a size and a type for each.
std::vector<bool> bytesOfMembers(const llvm::MDNode& members, std::uint64_t size) {
  const auto number = [&](unsigned index) {
    return llvm::mdconst::extract<llvm::ConstantInt>(members.getOperand(index))->getZExtValue();
  };
  std::vector<bool> isMember(size);
  for (unsigned index = 0; index < members.getNumOperands(); index += 3)
    for (std::uint64_t at = number(index); at < std::min(number(index) + number(index + 1), size);
         ++at)
      isMember[at] = true;
  return isMember;
}

void markPadding(llvm::MemCpyInst& copy, const llvm::MDNode& members) {
  const std::uint64_t size = llvm::cast<llvm::ConstantInt>(copy.getLength())->getZExtValue();
  const std::vector<bool> isMember = bytesOfMembers(members, size);
  llvm::IRBuilder<> builder(copy.getNextNode());
  builder.SetCurrentDebugLocation(copy.getDebugLoc());
  for (std::uint64_t at = 0; at < size; ++at) {
    if (isMember[at])
      continue;
    llvm::Value* address = builder.CreateConstGEP1_64(builder.getInt8Ty(), copy.getRawDest(), at);
    llvm::Value* byte = builder.CreateLoad(builder.getInt8Ty(), address);
    llvm::Value* marked =
        emitMarker(builder, {.name = "mark",
                             .operands = {byte, builder.getInt32(emulator::Undefined)},
                             .result = builder.getInt16Ty()});
    builder.CreateStore(builder.CreateTrunc(marked, builder.getInt8Ty()), address);
  }
}

} // namespace

void markCopiedPadding(Instrumenter& instrumenter) {
  for (const UserFunction& function : instrumenter.functions())
    for (llvm::MemCpyInst* copy : allOf<llvm::MemCpyInst>(function.ir))
      if (const llvm::MDNode* members = copy->getMetadata(llvm::LLVMContext::MD_tbaa_struct))
        markPadding(*copy, *members);
}

} // namespace cureduce::checks
