// The search's question to the transforms, and their answer.
#pragma once

#include "kernel/case/observations.h"
#include "kernel/edit/edit.h"

namespace cureduce {

/// An index into `transforms::allTransforms()`.
using TransformId = std::uint32_t;
TransformId transformNamed(std::string_view name);

struct ProposalQuery {
  Case kernelCase;
  std::vector<TransformId> transforms;
  std::optional<WrongElement> wrongElement;
  /// Whether the transforms get the reference's observations, and its findings.
  bool observed = false;
  bool hasFindings = false;
  std::uint64_t maxSteps = 0;
};

struct Proposal {
  TransformId transform = 0;
  Edit edit;
  /// How many tokens it removes; negative where it adds some.
  std::int32_t gain = 0;
  /// Recognises the edit by its place in a later parse, also after the text there has shrunk.
  std::uint64_t site = 0;
  /// The same, but only while the text there is as it was.
  std::uint64_t identity = 0;
};

/// `tokens` are those of the source. An edit's site outlasts other edits, so it leaves out the
/// tokens that start at `types`, whose spelling often changes.
Proposal proposalOf(TransformId transform, Edit edit, const Source& source,
                    const std::vector<Range>& tokens, const std::set<std::uint32_t>& types);

} // namespace cureduce
