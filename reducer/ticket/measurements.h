// What was learned about a result beyond its failure: where the failure ends. Plain data.
#pragma once

#include "kernel/case/source.h"

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace cureduce {

/// Whether one build shows the failure.
enum class BuildOutcome {
  Fails,
  Passes,
  /// It does not compile, or the device cannot run it.
  Unknown,
};

/// "fails", "passes" or "unknown".
std::string_view nameOf(BuildOutcome outcome);

/// The result with a small edit that keeps its meaning, and with which the device gets it right.
struct Twin {
  /// The transform that made it, such as "twin-volatile".
  std::string kind;
  /// Such as "a `volatile` variable".
  std::string change;
  std::string source;
};

struct FlagTrial {
  /// As for nvcc: "-G", "-Xptxas=-O1", "-arch=sm_80".
  std::string flag;
  BuildOutcome outcome = BuildOutcome::Unknown;
};

struct ToolkitTrial {
  /// Such as "13.0".
  std::string version;
  BuildOutcome outcome = BuildOutcome::Unknown;
};

/// How the failing build's PTX or SASS differs from that of the first twin.
struct CodeDifference {
  /// A unified diff, from the failing build to the passing one. Empty where they are alike, or
  /// were not compared.
  std::string diff;
  /// Opcodes with their modifiers, such as "mul24.lo.s32" or "VIMNMX3".
  std::set<std::string> onlyFailing;
  std::set<std::string> onlyPassing;
  /// All those of the failing build.
  std::set<std::string> failing;
  /// Whether the diff passes over lines that differ only in the numbers of registers and labels.
  bool ignoresNumbering = false;
};

/// A change to the user's files, with which the original passes.
struct Workaround {
  /// As for a twin.
  std::string change;
  std::string patch;
  /// Of a change in several places: the original with all of it but one edit, so that it still
  /// fails. What has least to do with the result comes first.
  std::vector<Source> rests;
};

struct Measurements {
  /// At most one of each kind, the smallest first; one that holds only for these inputs is last.
  std::vector<Twin> twins;
  std::vector<FlagTrial> flags;
  CodeDifference ptx;
  /// Empty without nvdisasm.
  CodeDifference sass;
  /// Oldest first, with the one that reduced.
  std::vector<ToolkitTrial> toolkits;
  /// With nvcc in NVRTC's place. Measured only where `repro.cu` could not be run.
  BuildOutcome nvcc = BuildOutcome::Unknown;
  std::optional<Workaround> workaround;
  /// Why none was looked for; empty where one was. It may name the user's files.
  std::string whyNoSearch;

  /// In the result: where NVIDIA's PTX first has another value than the reference.
  std::optional<Location> parting;
  /// For PTX: the lines of the user's own source that the result was compiled from, and the setting
  /// with which the original passes. The places name the user's folders.
  std::vector<Place> writtenPlaces;
  std::string setting;
  /// For a bug of ptxas in CUDA C++: the result's PTX, reduced further, and its program.
  std::string reducedPtx;
  std::string programOfReducedPtx;
};

/// The oldest that fails, and the one from which on all pass.
std::optional<std::string> firstBadOf(const std::vector<ToolkitTrial>& toolkits);
std::optional<std::string> firstFixedOf(const std::vector<ToolkitTrial>& toolkits);

} // namespace cureduce
