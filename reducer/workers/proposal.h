// The search's question to the transforms, and their answer.
#pragma once

#include "kernel/edit.h"
#include "kernel/observations.h"

namespace cureduce {

/// An index into `transforms::allTransforms()`.
using TransformId = std::uint32_t;

struct Prompt {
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
  /// Recognises this edit in a later parse, as long as the text that it changes is the same.
  std::uint64_t fingerprint = 0;
  /// Recognises it by its place alone, also after that text has shrunk.
  std::uint64_t site = 0;
};

} // namespace cureduce
