// `threadIdx` and its kin in the source.
#pragma once

#include "transforms/syntax/syntax.h"
#include "transforms/transform.h"

namespace cureduce::transforms {

/// Such as `blockIdx.y`.
struct IndexUse {
  const clang::Expr* expression = nullptr;
  std::string_view variable;
  std::uint32_t Dim3::* axis = nullptr;
};

std::vector<IndexUse> indexUsesOf(const Syntax& syntax);
/// What it is in one thread of a launch.
std::uint32_t valueIn(const IndexUse& use, const Launch& launch, const ThreadId& thread);

/// An expression that holds in the culprit alone. Empty where there is no other thread.
std::string culpritCondition(const Subject& subject);

} // namespace cureduce::transforms
