#include "transforms/syntax/thread_index.h"

#include <llvm/ADT/StringExtras.h>

namespace cureduce::transforms {
namespace {

constexpr auto axes = std::to_array<std::pair<std::string_view, std::uint32_t Dim3::*>>(
    {{"x", &Dim3::x}, {"y", &Dim3::y}, {"z", &Dim3::z}});

std::optional<Dim3> valueOf(std::string_view variable, const Launch& launch,
                            const ThreadId& thread) {
  if (variable == "threadIdx")
    return thread.thread;
  if (variable == "blockIdx")
    return thread.block;
  if (variable == "blockDim")
    return launch.block;
  return variable == "gridDim" ? std::optional(launch.grid) : std::nullopt;
}

} // namespace

std::vector<IndexUse> indexUsesOf(const Syntax& syntax) {
  std::vector<IndexUse> uses;
  for (const clang::MemberExpr* member : syntax.all<clang::MemberExpr>()) {
    const std::span<const Range> tokens = syntax.tokensIn(syntax.rangeOf(*member));
    if (tokens.size() != 3 || !valueOf(syntax.text(tokens.front()), {}, {}))
      continue;
    for (const auto& [name, axis] : axes)
      if (name == syntax.text(tokens.back()))
        uses.push_back({member, syntax.text(tokens.front()), axis});
  }
  return uses;
}

std::uint32_t valueIn(const IndexUse& use, const Launch& launch, const ThreadId& thread) {
  return valueOf(use.variable, launch, thread).value_or(Dim3{}).*use.axis;
}

std::string culpritCondition(const Subject& subject) {
  const Launch& launch = subject.kernelCase.launch;
  const ThreadId culprit = subject.observations.culprit.value_or(ThreadId{});
  std::vector<std::string> tests;
  for (const auto& [name, axis] : axes) {
    if (launch.grid.*axis > 1)
      tests.push_back(fmt::format("blockIdx.{} == {}", name, culprit.block.*axis));
    if (launch.block.*axis > 1)
      tests.push_back(fmt::format("threadIdx.{} == {}", name, culprit.thread.*axis));
  }
  return llvm::join(tests, " && ");
}

} // namespace cureduce::transforms
