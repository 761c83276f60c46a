// What a spelling such as `ld.global.nc.v4.f32` means, whatever its operands are.
#pragma once

#include "oracle/emulator/instructions/fragment.h"
#include "oracle/emulator/instructions/math_functions.h"
#include "oracle/emulator/observer.h"
#include "ptx/declaration.h"

#include <memory>

namespace cureduce::emulator {

enum class Opcode : std::uint8_t {
  Move,
  // With one result and one to three operands, and with any number of each.
  ComputeOne,
  Compute,
  Special,
  CreatePolicy,
  // At a place in the frame that is known before the run.
  FrameAddress,
  LoadFrame,
  StoreFrame,
  Load,
  Store,
  Atomic,
  Fence,
  Allocate,
  CopyAsync,
  CommitCopies,
  AwaitCopies,
  LoadMatrix,
  StoreMatrix,
  LoadFragment,
  StoreFragment,
  WideAtomic,
  SparseProduct,
  FetchTexture,
  QueryTexture,
  LoadSurface,
  StoreSurface,
  // Those of async/, up to the markers.
  InitBarrier,
  ArriveAtBarrier,
  ArriveAfterCopies,
  CountPending,
  CopyBulk,
  StoreAsync,
  CommitBulk,
  AwaitBulk,
  EditTensorMap,
  PublishTensorMap,
  ProxyFence,
  MapToBlock,
  RankOfAddress,
  AwaitGrid,
  GroupProduct,
  FenceProducts,
  CommitProducts,
  // Markers.
  DeclareLocal,
  StartLifetime,
  EndLifetime,
  MakeConst,
  AddMarks,
  Seal,
  BoundCall,
  MayHold,
  ExpectSet,
  RequireSet,
  Notify,
  // Other lanes may run during these.
  Call,
  ActiveMask,
  Barrier,
  Converge,
  SyncWarp,
  Shuffle,
  Vote,
  Match,
  Reduce,
  Elect,
  AwaitPhase,
  AwaitProducts,
  ArriveAtCluster,
  AwaitCluster,
  // These never go on to the next instruction.
  Jump,
  Branch,
  BranchIndexed,
  Return,
  Exit,
  Trap,
  Unsupported,
  // Only while decoding.
  Label,
  BeginAsm,
  EndAsm,
  Nothing,
};

constexpr bool computes(Opcode opcode) { return opcode <= Opcode::Compute; }
/// The address is then the first operand.
constexpr bool writesThroughAddress(Opcode opcode) {
  return opcode == Opcode::Store || opcode == Opcode::Atomic || opcode == Opcode::CopyAsync ||
         opcode == Opcode::StoreMatrix || opcode == Opcode::StoreFragment ||
         opcode == Opcode::WideAtomic || opcode == Opcode::StoreAsync;
}
/// Where it writes, no single operand tells.
constexpr bool writesAnywhere(Opcode opcode) {
  return opcode == Opcode::CopyBulk || opcode == Opcode::StoreSurface;
}
constexpr bool suspends(Opcode opcode) { return opcode >= Opcode::Call; }
constexpr bool endsBlock(Opcode opcode) {
  return opcode >= Opcode::Jump && opcode <= Opcode::Unsupported;
}

/// What a computation does to a pointer, or to floating point that CUDA leaves open.
enum class Role : std::uint8_t {
  Other,
  Copy,
  Select,
  Add,
  Subtract,
  MultiplyAdd,
  Compare,
  And,
  /// `or` and `xor`.
  SetBits,
  Remainder,
  FloatOther,
  FloatCompare,
  /// This and all below are monotone in each operand, on either side of zero.
  FloatMonotone,
  /// It may leave the magnitude as it is: `neg`, `abs`, `copysign` and `cvt`.
  FloatCopy,
  FloatMultiply,
  FloatMultiplyAdd,
  FloatDivide,
  FloatAdd,
  FloatMinMax,
};

/// Which atomic, shuffle, vote, reduction or barrier.
enum class Variant : std::uint8_t {
  None,
  Add,
  And,
  Or,
  Xor,
  Min,
  Max,
  Increment,
  Decrement,
  Exchange,
  CompareAndSwap,
  Up,
  Down,
  Butterfly,
  Index,
  All,
  Any,
  Uniform,
  Ballot,
  Count,
  Arrive,
};

/// Whether an access may meet those of other threads without being a race.
enum class Strength : std::uint8_t { Weak, Volatile, Atomic };

/// The threads with which a strong access or a fence can synchronise.
enum class Scope : std::uint8_t { Block, Cluster, Device, System };

struct Form {
  std::string spelling;
  Opcode opcode = Opcode::Unsupported;
  /// Whether the first operand in the text is the result.
  bool hasResult = true;
  /// Of a computation; of an atomic or a reduction, how it combines two values.
  Operation operation;
  Role role = Role::Other;
  /// Whether the result has just the marks of the operands, where those have no other tags.
  bool passesMarks = false;
  /// What it approximates, at least under fast math.
  const MathFunction* function = nullptr;
  /// Set where it moves whole bytes, unless an operand that steers it has one of these bits.
  std::optional<std::uint64_t> bitsThatSplitBytes;
  /// The first in the spelling.
  ptx::ScalarType type;
  Space space = Space::Generic;
  Variant variant = Variant::None;
  Strength strength = Strength::Weak;
  bool acquires = false;
  bool releases = false;
  /// Whether it is `fence.sc` or `membar`.
  bool sequential = false;
  /// Whether it names `.relaxed` or another order. CUDA's `atomic*` functions name none.
  bool statesOrder = false;
  Scope scope = Scope::Device;
  /// Whether it reads through the cache that writes do not update.
  bool nonCoherent = false;
  /// Whether the last operand in the text is a cache policy, which changes no value.
  bool takesPolicy = false;
  /// Whether every thread must run the very same instruction.
  bool aligned = false;
  /// Whether a matrix lies in memory column by column.
  bool transposed = false;
  std::optional<Fragment> fragment;
  /// Of `wgmma` and of a sparse `mma`: the plain `mma` that makes eight columns of the result.
  std::shared_ptr<const Form> product;

  /// Whether its spelling has this word between dots. It is for instructions that cost far more
  /// than this search, and saves them a field for each modifier.
  bool has(std::string_view word) const;
  std::string_view markerName() const {
    return std::string_view(spelling).substr(spelling.find('.') + 1);
  }
};

/// The width of a letter of `Operation::results` or `Operation::operands`.
unsigned bitsOfLetter(char letter);

/// `first` counts the parts of the first operand in the text, and `others` those of the rest. What
/// the emulator lacks is `Opcode::Unsupported`.
Form formOf(std::string_view spelling, unsigned first, unsigned others);

} // namespace cureduce::emulator
