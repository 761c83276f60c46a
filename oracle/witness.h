// Looks for a smaller case in which a failure that a mark hides shows without that mark.
#pragma once

#include "oracle/assessment.h"

namespace cureduce {

/// A `miscompile` by the ordinary rules, cut from a case whose own failure is no evidence.
struct Witness {
  Case kernelCase;
  Assessment assessment;
  /// What sets it apart from the case, each as a `Cut` words it.
  std::vector<std::string> changes;
  /// Where it is cut from a large launch, the numbers that its blocks had there.
  std::vector<std::uint64_t> blocks;
};

/// `suspect` is the assessment of `kernelCase`, and has a failure. The search counts its candidates
/// and their steps, and no seconds, so it ends alike on every machine.
std::optional<Witness> findWitness(const OracleContext& context, const Case& kernelCase,
                                   const Assessment& suspect);

/// For a large launch: its guilty blocks, or a witness in those.
std::optional<Witness> witnessInFewBlocks(const OracleContext& context, const Case& kernelCase,
                                          const Assessment& suspect);

/// "with the launch cut to one thread, out[0] is 5, not 6"
std::string describe(const Witness& witness);

} // namespace cureduce
