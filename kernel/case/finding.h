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

struct Finding {
  FindingKind kind = FindingKind::Race;
  /// In the case's own source: for a fault inside a library, the call that led there.
  Location location;
  /// Names the thread and block, and the values involved.
  std::string message;
  std::vector<Related> related;
  /// The calls that led to `location`, the innermost first.
  std::vector<Location> callers;
};

} // namespace cureduce
