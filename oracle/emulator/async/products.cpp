// `wgmma`, and the sparse `mma`. Each warp of a warpgroup computes its own 16 rows, at once.
//
// A wait covers the reads of the whole warpgroup: NVIDIA's own kernels let one thread free a tile
// after its own wait. So the warps share a stream, and each waits until all have committed.

#include "oracle/emulator/async/fragments.h"
#include "oracle/emulator/async/tensor_maps.h"
#include "oracle/emulator/async/waiting.h"
#include "oracle/emulator/checks/ordering.h"
#include "oracle/emulator/checks/pending_sums.h"
#include "oracle/emulator/checks/propagation.h"
#include "oracle/emulator/code/addresses.h"
#include "oracle/emulator/execute/collectives.h"
#include "oracle/emulator/execute/handlers.h"
#include "oracle/emulator/execute/transfer.h"

#include <llvm/Support/SaveAndRestore.h>

namespace cureduce::emulator {
namespace {

constexpr unsigned warpsInGroup = 4;

std::span<Warp> warpgroupOf(Machine& machine) {
  const std::size_t first = machine.warp->index / warpsInGroup * warpsInGroup;
  if (first + warpsInGroup > machine.block->warps.size()) {
    machine.complain(FindingKind::WarpMask, firstLane(machine.lanes.mask),
                     "runs `wgmma`, but its warpgroup has fewer than four warps");
    machine.stop(End::Fault, fault::illegalInstruction);
  }
  return std::span(machine.block->warps).subspan(first, warpsInGroup);
}

StreamId streamOfProducts(Machine& machine) {
  StreamId& stream = warpgroupOf(machine).front().async.products.stream;
  return stream != 0 ? stream : stream = ++machine.streams;
}

/// A matrix in shared memory, as a descriptor gives it.
class SharedMatrix {
public:
  SharedMatrix(Machine& machine, const Register& descriptor, bool isTransposed)
      : machine_(machine), isTransposed_(isTransposed),
        // It is made from the bits of an address, and means that address whatever its bits are.
        marks_(descriptor.tags[0] & tag::marks & ~Address) {
    if ((descriptor.tags[0] & tag::unset) != 0 && machine.options.check)
      machine.complainOfUnset(1, "gives `wgmma` a descriptor");
    const std::uint64_t bits = descriptor.values[0];
    const auto field = [&](unsigned first) { return (bits >> first & lowBits(14)) * 16; };
    start_ = field(0);
    leading_ = field(16);
    stride_ = field(32);
    firstLine_ = bits >> 49 & 7;
    swizzle_ = std::array{0, 128, 64, 32}[bits >> 62];
    for (const Object& object : machine.block->shared)
      if ((object.address & lowBits(descriptorAddressBits)) <= start_ && object.size != 0)
        window_ = std::uint32_t(object.address) & ~lowBits(descriptorAddressBits);
  }

  /// `count` fragments along the depth, with their first row of A or column of B at `first`.
  Registers load(const Fragment& fragment, unsigned first, unsigned count) const {
    const unsigned bytes = fragment.elementBits() / 8;
    const unsigned size = isTransposed_ ? bytes : 4;
    Registers loaded(std::size_t{count} * fragment.registers());
    Register addresses{.tags = everyLane(marks_)};
    for (unsigned at = 0; at < 4 * loaded.size(); at += size) {
      const unsigned element = at / bytes;
      const auto cells = fragment.cellsOf(element);
      for (unsigned lane = 0; lane < warpSize; ++lane) {
        auto [outer, depth] = cells[lane];
        if (fragment.matrix == Matrix::B)
          std::swap(outer, depth);
        addresses.values[lane] =
            addressOf(first + outer, depth + element / fragment.elements() * fragment.k, bytes);
      }
      Register& whole = loaded[at / 4];
      Register& part = size == 4 ? whole : machine_.scratch;
      Transfer(machine_, *machine_.current->form,
               {Access::Kind::Read, Space::Shared, size, addresses, 0, machine_.lanes.mask})
          .read(0, size, part);
      for (unsigned lane = 0; lane < warpSize && size != 4; ++lane)
        whole.set(lane, whole.at(lane).joined(part.at(lane), at % 4 * 8));
    }
    return loaded;
  }

private:
  /// The matrix is made of tiles of eight lines, each as long as the swizzle or 16 bytes.
  std::uint64_t addressOf(unsigned outer, unsigned depth, unsigned bytes) const {
    const unsigned lineBytes = swizzle_ != 0 ? swizzle_ : 16;
    const unsigned lineBits = std::countr_zero(lineBytes);
    const unsigned byte = (isTransposed_ ? outer : depth) * bytes;
    const unsigned line = isTransposed_ ? depth : outer;
    const bool swaps = isTransposed_ && swizzle_ == 0;
    return window_ + swizzled(start_ + (byte & (lineBytes - 1)) + line % 8 * lineBytes +
                                  (byte >> lineBits) * (swaps ? stride_ : leading_) +
                                  line / 8 * (swaps ? leading_ : stride_),
                              swizzle_, firstLine_);
  }

  Machine& machine_;
  const bool isTransposed_;
  const std::uint8_t marks_;
  std::uint64_t window_ = 0;
  std::uint64_t start_ = 0;
  std::uint64_t leading_ = 0;
  std::uint64_t stride_ = 0;
  unsigned firstLine_ = 0;
  unsigned swizzle_ = 0;
};

Registers operandsFrom(Machine& machine, const Instruction& instruction, unsigned& next,
                       unsigned count) {
  Registers taken;
  while (taken.size() < count)
    checkNotPending(machine, instruction, taken.emplace_back(machine.operand(instruction, next++)));
  return taken;
}

void negate(Machine& machine, const Fragment& fragment, Registers& registers) {
  static const Form flip = formOf("xor.b32", 1, 2);
  Register signs;
  signs.values.fill(UINT32_MAX / lowBits(fragment.elementBits()) << (fragment.elementBits() - 1));
  for (Register& value : registers) {
    const Register before = value;
    for (std::uint64_t& bits : value.values)
      bits ^= signs.values[0];
    if (machine.followsTags())
      propagate(machine, flip, {&before, &signs}, &value);
  }
}

const Instruction* groupProduct(Machine& machine, const Instruction& instruction) {
  requireWholeWarp(machine);
  if (!std::exchange(machine.warp->async.hasFencedProducts, true))
    machine.report(
        {.kind = FindingKind::Race,
         .location = machine.location(),
         .message = machine.describe(0) + " starts its first wgmma with no wgmma.fence before it",
         .related = {{machine.location(), "it may meet earlier uses of its registers"}},
         .cause = "a wgmma without its fence",
         .missing = {MissingOrder::Kind::Completion}});
  const Form& plain = *instruction.form->product;
  const Product shapes = productOf(plain.operation.modifiers);
  const bool isSparse = instruction.form->has("sp");
  const bool isFloat = shapes.d.type.isFloat();
  const bool mayTranspose = shapes.a.elementBits() == 16;
  // The operands are the sums, A, B, the metadata and its selector, whether to add to the sums, the
  // signs of A and B, and whether those that lie in shared memory are transposed.
  unsigned next = instruction.resultCount;
  const bool isAShared =
      instruction.operands().size() == next + 3 + 2 * (isSparse + isFloat + mayTranspose);
  Registers a = operandsFrom(machine, instruction, next, isAShared ? 1 : shapes.a.registers());
  const Register& b = machine.operand(instruction, next++);
  const Register* metadata = isSparse ? &machine.operand(instruction, next++) : nullptr;
  const auto number = [&] { return std::int32_t(machine.operand(instruction, next++).values[0]); };
  const unsigned selector = isSparse ? number() : 0;
  const Tags marks =
      machine.marksOfDeciding(machine.operand(instruction, next), "scales by a value");
  const bool adds = number() != 0;
  const bool negatesA = isFloat && number() < 0;
  const bool isNegative = isFloat && negatesA != (number() < 0);
  const bool transposesA = mayTranspose && isAShared && number() != 0;
  const SharedMatrix matrixB(machine, b, mayTranspose && number() != 0);

  const Time group = machine.warp->async.products.committed;
  const llvm::SaveAndRestore acting(machine.agent, {{streamOfProducts(machine), group}});
  if (isAShared)
    a = SharedMatrix(machine, a[0], transposesA)
            .load(shapes.a, machine.warp->index % warpsInGroup * shapes.a.m, 1);
  if (isSparse)
    a = denseFrom(machine, shapes.a, a, *metadata, selector);
  if (isNegative)
    negate(machine, shapes.a, a);
  const unsigned each = shapes.d.registers();
  for (unsigned first = 0; first + each <= instruction.resultCount; first += each) {
    Registers sums(each);
    for (unsigned index = 0; index < each && adds; ++index) {
      sums[index] = machine.at(instruction.operand(first + index));
      sums[index].tags &= ~(spread(pendingLanesOf(sums[index])) & tag::unset);
    }
    addProduct(machine, plain, a, matrixB.load(shapes.b, first / each * shapes.b.n, 1 + isSparse),
               sums);
    for (auto [slot, sum] : llvm::zip(instruction.results().slice(first, each), sums)) {
      sum.tags |= marks;
      if (machine.options.check && !any(sum.tags & tag::unset))
        makePending(sum, group);
      machine.assign(slot, sum);
    }
  }
  return &instruction + 1;
}

const Instruction* fenceProducts(Machine& machine, const Instruction& instruction) {
  machine.warp->async.hasFencedProducts = true;
  return &instruction + 1;
}

const Instruction* commitProducts(Machine& machine, const Instruction& instruction) {
  ++machine.warp->async.products.committed;
  wakeWaiters(machine);
  return &instruction + 1;
}

const Instruction* awaitProducts(Machine& machine, const Instruction& instruction) {
  const std::uint64_t left = machine.at(instruction.operand(0)).values[0];
  const Time committed = machine.warp->async.products.committed;
  const Time ended = committed - std::min<std::uint64_t>(committed, left);
  if (llvm::any_of(warpgroupOf(machine),
                   [&](const Warp& warp) { return warp.async.products.committed < ended; }))
    return waitWith(machine, instruction, machine.lanes.mask);
  if (machine.options.check) {
    learn(machine, machine.lanes.mask, endOfTurns(machine, streamOfProducts(machine), ended));
    releaseSums(machine, [&](Time age) { return age > left; });
  }
  return waitWith(machine, instruction, 0);
}

const Instruction* sparseProduct(Machine& machine, const Instruction& instruction) {
  requireWholeWarp(machine);
  const Form& plain = *instruction.form->product;
  const Product shapes = productOf(plain.operation.modifiers);
  unsigned next = 0;
  const Registers a = operandsFrom(machine, instruction, next, shapes.a.registers());
  const Registers b = operandsFrom(machine, instruction, next, 2 * shapes.b.registers());
  Registers sums = operandsFrom(machine, instruction, next, shapes.c.registers());
  addProduct(machine, plain,
             denseFrom(machine, shapes.a, a, machine.operand(instruction, next),
                       machine.operand(instruction, next + 1).values[0]),
             b, sums);
  for (const auto [slot, sum] : llvm::zip(instruction.results(), sums))
    machine.assign(slot, sum);
  return &instruction + 1;
}

} // namespace

void addProducts(Handlers& handlers) {
  handlers[Opcode::GroupProduct] = groupProduct;
  handlers[Opcode::FenceProducts] = fenceProducts;
  handlers[Opcode::CommitProducts] = commitProducts;
  handlers[Opcode::AwaitProducts] = awaitProducts;
  handlers[Opcode::SparseProduct] = sparseProduct;
}

} // namespace cureduce::emulator
