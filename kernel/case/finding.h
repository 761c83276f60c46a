// A fault of the kernel itself.
#pragma once

#include "kernel/case/source.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cureduce {

enum class FindingKind {
  Race,
  Uninitialized,
  OutOfBounds,
  Misaligned,
  BarrierDivergence,
  WarpMask,
  SignedOverflow,
  Shift,
  DivideByZero,
  FloatCast,
  MissingReturn,
  AddressSpace,
  Restrict,
  Aliasing,
  Unsequenced,
  NonTermination,
  Assertion,
  ConstWrite,
  InlineAsm,
  Assumption,
  HostCall,
};

/// The name that case files and JSON use, such as "out-of-bounds".
std::string_view nameOf(FindingKind kind);
std::optional<FindingKind> findingKindNamed(std::string_view name);
std::vector<std::string_view> findingKindNames();
/// One line on how such a fault is usually mended.
std::string_view hintFor(FindingKind kind);

/// Another place that explains a finding: the other side of a race, or a declaration.
struct Related {
  Location location;
  std::string message;
};

/// What keeps the two accesses of a race from being ordered.
struct MissingOrder {
  enum class Kind {
    /// The two threads do not synchronise between the accesses at all.
    Barrier,
    /// A flag passes between the threads, but its write releases nothing, or not this access.
    Release,
    /// The flag's read acquires nothing.
    Acquire,
    /// The scope of a fence or an atomic leaves out one of the threads.
    Scope,
    /// An asynchronous copy has not been waited for.
    Wait,
    /// The accesses are in order, but in different proxies with no fence between them.
    ProxyFence,
    /// An `mbarrier`, a group of operations or the grid ahead has not been waited for.
    Completion,
  };

  Kind kind = Kind::Barrier;
  /// The flag's write or read, the narrow operation, or the copy; line 0 where it is not known.
  Location location;
  /// Whether the two threads that showed the race are lanes of one warp.
  bool withinWarp = false;
};

struct Finding {
  FindingKind kind = FindingKind::Race;
  /// In the case's own source: for a fault inside a library, the call that led there.
  Location location;
  /// Names the thread and block, and the values involved.
  std::string message;
  /// For a race, the other access comes first.
  std::vector<Related> related;
  /// The calls that led to `location`, the innermost first.
  std::vector<Location> callers;
  /// The fault in words that do not depend on threads, values or timing, such as "a read and a
  /// write of `tile`". Where it is empty, the message without its numbers serves.
  std::string cause;
  /// Takes the place of the kind's hint.
  std::string hint;
  /// Only for a race.
  MissingOrder missing;
};

std::string_view hintFor(const Finding& finding);

} // namespace cureduce
