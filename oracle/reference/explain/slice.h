// The results in a graph that an element depends on, with their values.
#pragma once

#include "oracle/reference/explain/graph.h"

namespace cureduce::explaining {

struct SlicedResult {
  Provenance place;
  DerivationStep::Role role = DerivationStep::Role::Value;
  /// PTX's name for its type, by its own instruction or by its first user; may be empty.
  std::string_view type;
  /// Indices into the slice, of the results whose values it was made from.
  llvm::SmallVector<std::uint32_t, 2> sources;
  llvm::SmallVector<ElementId, 0> reads;
  /// None for a store, a predicate and an address.
  std::optional<std::uint64_t> bits;
  /// Of a comparison.
  std::array<std::uint64_t, 2> compared{};
};

using Slice = std::vector<SlicedResult>;

/// With the branches that the writer has taken. It runs the block again, for the values. `type` is
/// that of the element.
Slice sliceOf(const TracedRun& run, const Graph& graph, std::string_view type);

} // namespace cureduce::explaining
