// A case: a kernel, its launch, its inputs and an oracle. It refers to no file, so it can be
// edited, stored and sent to a worker as it is.
#pragma once

#include "kernel/case/finding.h"
#include "kernel/case/launch.h"
#include "kernel/case/source.h"
#include "kernel/case/value.h"
#include "toolkit/compile.h"

#include <map>

namespace cureduce {

struct Oracle {
  enum class Kind { Reference, Differential, CompilerCrash, Script, Undefined };

  Kind kind = Kind::Reference;
  std::vector<FindingKind> allow;
  /// The user's own answer, by buffer.
  std::map<std::string, Blob> expected;
  /// The buffers to compare; all of them when empty.
  std::vector<std::string> outputs;
  std::optional<double> absoluteTolerance;
  std::optional<double> relativeTolerance;
  /// Launches for each judgement, for a failure that comes and goes.
  std::optional<std::uint32_t> runs;
  std::vector<std::string> otherFlags;
  std::string otherToolkit;
  std::string match;
  /// A shell command line.
  std::string command;
  std::optional<double> timeoutSeconds;
  /// A shell command line that computes `expected` from the inputs.
  std::string expectedCommand;

  bool operator==(const Oracle&) const = default;
};

struct Case {
  /// One device-only file, as step zero leaves it.
  Source source;
  /// May be empty when the source has one kernel.
  std::string kernel;
  Launch launch;
  Compile compile;
  /// By the names in the signature. A value whose parameter or member is gone is ignored.
  std::map<std::string, Value> arguments;
  std::map<std::string, Value> globals;
  Oracle oracle;
  /// Where the launch may start before the kernel ahead of it has ended: what that kernel writes,
  /// by the buffer. An entry whose buffer is gone is ignored.
  std::map<std::string, ByteRanges> earlierWrites;

  bool operator==(const Case&) const = default;
};

/// Before step zero, a case with several sources has their paths in `Source::files`, and no text.
inline std::span<const std::string> otherSourcesOf(const Case& outline) {
  return std::span(outline.source.files).subspan(outline.source.files.empty() ? 0 : 1);
}

} // namespace cureduce
