// All that a ticket's files say. Plain data, so each file is a function of it.
#pragma once

#include "reducer/result/reproducer.h"
#include "reducer/ticket/measurements.h"

namespace cureduce {

/// A label and its value.
using Fact = std::pair<std::string, std::string>;

struct TicketData {
  Case result;
  Reproducer reproducer;
  Measurements measurements;
  /// Of the NVRTC or the ptxas that judged, such as "13.0".
  std::string version;
  /// GPU, driver, toolkit and operating system; no path and no host name.
  std::vector<Fact> environment;
  bool anonymized = false;
  bool hadWorkaround = false;

  const Assessment& assessment() const { return reproducer.assessment; }
  /// Whether the fault is that of NVIDIA's compiler, and so one for the vendor.
  bool blamesCompiler() const {
    return assessment().verdict == Verdict::Miscompile ||
           assessment().verdict == Verdict::CompilerCrash;
  }
  bool isPtx() const { return result.compile.isPtx(); }
  bool onlyNvrtcFails() const {
    return !isPtx() && assessment().build.compile.compiler != Compiler::Nvcc &&
           (reproducer.outcome == ReproOutcome::Passes ||
            measurements.nvcc == BuildOutcome::Passes);
  }
  /// The program that shows the failure.
  std::string programName() const { return onlyNvrtcFails() ? "repro_nvrtc.cpp" : "repro.cu"; }
  std::string programNameOf(const Twin& twin) const {
    return twin.kind + (onlyNvrtcFails() ? ".cpp" : ".cu");
  }
};

} // namespace cureduce
