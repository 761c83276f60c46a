#include "oracle/reference/unaligned_copies.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace cureduce {
namespace {

constexpr std::uint64_t pointerBytes = 8;
/// From here on the back end makes a loop, which moves single bytes.
constexpr std::uint64_t bytesOfLoop = 128;

void copyInParts(llvm::IRBuilder<>& builder, llvm::Value* to, llvm::Value* from, std::uint64_t size,
                 llvm::Align alignment, bool isVolatile) {
  const auto addressIn = [&](llvm::Value* start, std::uint64_t at) {
    return builder.CreateConstGEP1_64(builder.getInt8Ty(), start, at);
  };
  // All are read first, as the two may overlap.
  std::vector<std::pair<std::uint64_t, llvm::LoadInst*>> parts;
  for (std::uint64_t at = 0; at < size; at += parts.back().second->getAlign().value()) {
    const llvm::Align part(std::min(alignment.value(), std::bit_floor(size - at)));
    parts.emplace_back(at, builder.CreateAlignedLoad(builder.getIntNTy(8 * part.value()),
                                                     addressIn(from, at), part, isVolatile));
  }
  for (const auto& [at, value] : parts)
    builder.CreateAlignedStore(value, addressIn(to, at), value->getAlign(), isVolatile);
}

void splitCopy(llvm::MemTransferInst& copy) {
  const llvm::Align alignment =
      std::min(copy.getDestAlign().valueOrOne(), copy.getSourceAlign().valueOrOne());
  const std::uint64_t size = copy.getLengthInBytes().value_or(llvm::APInt()).getLimitedValue();
  if (alignment >= pointerBytes || size < pointerBytes || size >= bytesOfLoop)
    return;
  llvm::IRBuilder<> builder(&copy);
  copyInParts(builder, copy.getRawDest(), copy.getRawSource(), size, alignment, copy.isVolatile());
  copy.eraseFromParent();
}

/// The access goes to an aligned temporary, which is copied from or to its old place.
void splitAccess(llvm::Instruction& access) {
  llvm::Type* type = llvm::getLoadStoreType(&access);
  const llvm::Align alignment = llvm::getLoadStoreAlignment(&access);
  if (!type->isPointerTy() || alignment >= pointerBytes || access.isAtomic())
    return;
  llvm::Value* place = llvm::getLoadStorePointerOperand(&access);
  llvm::AllocaInst* temporary =
      llvm::IRBuilder<>(&access.getFunction()->getEntryBlock().front()).CreateAlloca(type);
  access.setOperand(access.getNumOperands() - 1, temporary);
  llvm::setLoadStoreAlignment(&access, temporary->getAlign());
  const bool loads = llvm::isa<llvm::LoadInst>(access);
  llvm::IRBuilder<> builder(loads ? &access : access.getNextNode());
  builder.SetCurrentDebugLocation(access.getDebugLoc());
  copyInParts(builder, loads ? temporary : place, loads ? place : temporary, pointerBytes,
              alignment, access.isVolatile());
}

} // namespace

void splitUnalignedCopies(llvm::Module& module) {
  for (llvm::Function& function : module)
    for (llvm::Instruction* step :
         llvm::to_vector(llvm::make_pointer_range(llvm::instructions(function))))
      if (auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(step))
        splitCopy(*copy);
      else if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(step))
        splitAccess(*step);
}

} // namespace cureduce
