// A kernel's unoptimised build, with which its launches are compared inside the program.
#pragma once

#include "capture/snapshot.h"
#include "oracle/trial/trial.h"

namespace cureduce::capture {

class SecondOpinion {
public:
  /// From a launch that has been judged. None where a run could change more than the arrays that
  /// the parameters point into.
  static std::optional<SecondOpinion> after(const Trial& trial, const Toolkit& toolkit,
                                            const std::vector<Root>& roots);

  /// The first call compiles the build.
  bool isUsable(Tools& tools);
  /// As `HeldLaunch::compare`.
  std::optional<double> divergenceIn(const HeldLaunch& launch, Tools& tools, double seconds);

private:
  void compile(Tools& tools);

  /// Until it has been compiled.
  std::optional<CompileRequest> request_;
  /// Without a cubin where it cannot be used.
  ComparisonPlan plan_;
};

} // namespace cureduce::capture
