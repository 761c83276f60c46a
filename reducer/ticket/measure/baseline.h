// A failing case, and whether other builds of it, or edited forms of it, fail too.
#pragma once

#include "reducer/result/reproducer.h"
#include "reducer/ticket/measurements.h"
#include "workers/workers.h"

namespace cureduce {

/// Hears what is being done, before each part that may take long.
using Announce = std::function<void(std::string_view)>;

/// What a ticket's searches may use.
struct TicketContext {
  Workers& workers;
  OracleContext oracle;
  unsigned jobs = 1;
  Announce announce = [](std::string_view) {};
  /// After this long, a search for twins or for a workaround makes do with what it has.
  double secondsPerSearch = 60;
};

/// The edits of the transform of this name.
std::vector<Edit> editsOf(Workers& workers, const Case& kernelCase, std::string_view transform);

/// Of the NVRTC or the ptxas that makes the build.
std::string releaseOf(Workers& workers, const Build& build);

/// All calls may come from several threads. They throw only `Interrupted`.
class Baseline {
public:
  /// `failure` is how the reduced case fails, and so tells what to look for, and how long.
  Baseline(const OracleContext& context, const Case& kernelCase, const Reproducer& failure);

  const Case& kernelCase() const { return trial_.kernelCase(); }
  bool isAboutCrash() const { return aboutCrash_; }
  /// Whether ptxas has a say in the answers.
  bool reachesPtxas() const { return aboutCrash_ || context_.device == Device::Gpu; }

  BuildOutcome outcomeOf(const Build& build) const;
  /// With the PTX left to the driver, as for an architecture that is older than the GPU's.
  BuildOutcome outcomeOfPtx(const Build& build) const;

  /// Whether `edited` has the same result on the reference, has no new kind of finding, and passes
  /// in all these builds.
  bool isCuredBy(const Case& edited, const std::vector<Build>& builds,
                 const std::stop_token& needless = {}) const;
  /// Its two halves. The trial needs the case to outlive it.
  std::optional<Trial> trialIfSame(const Case& edited) const;
  bool passes(const Trial& edited, const Build& build) const;

private:
  BuildOutcome outcomeOf(const Trial& trial, const Build& build, bool cubin) const;
  bool meansTheSame(const Trial& edited) const;

  OracleContext context_;
  bool aboutCrash_;
  bool aboutHang_;
  std::uint32_t launches_;
  Trial trial_;
};

} // namespace cureduce
