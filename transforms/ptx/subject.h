// A case in PTX as its transforms see it.
#pragma once

#include "kernel/case/ptx_trace.h"
#include "ptx/flow.h"
#include "transforms/transform.h"

#include <deque>

namespace cureduce::transforms {

/// A kernel or a function with a body.
struct PtxFunction {
  explicit PtxFunction(const ptx::Item& item);

  const ptx::Item& item;
  ptx::Flow flow;
  /// For each block, the next through which every path from it leads. A block from which no path
  /// reaches the end has none.
  std::vector<std::optional<std::uint32_t>> joins;
  /// For each block, the branches that decide whether it runs.
  std::vector<ptx::Flow::Lines> deciders;
  /// Those of the lines that are instructions.
  std::vector<ptx::LineId> instructions;

  const ptx::Line& operator[](ptx::LineId line) const { return item.body[line]; }
};

/// The kernel comes first.
std::deque<PtxFunction> functionsOf(const std::vector<ptx::Item>& items, std::string_view kernel);

struct PtxSubject : CaseSubject {
  const std::vector<ptx::Item>& items;
  const std::deque<PtxFunction>& functions;
  const PtxTrace& trace;

  const PtxFunction& kernel() const { return functions.front(); }
  /// Of a part of the source's text.
  Range rangeOf(std::string_view part) const {
    const auto begin = static_cast<std::uint32_t>(part.data() - kernelCase.source.text.data());
    return {begin, static_cast<std::uint32_t>(begin + part.size())};
  }
  /// Null where no thread was seen to come to it.
  const TracedInstruction* traceOf(const ptx::Line& line) const {
    const auto found = trace.instructions.find(rangeOf(line.text).begin);
    return found == trace.instructions.end() ? nullptr : &found->second;
  }
};

} // namespace cureduce::transforms
