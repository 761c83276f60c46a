// A GPU, through the driver API, which is loaded at run time.
#pragma once

#include "kernel/case/inputs.h"
#include "support/error.h"

#include <memory>

namespace cureduce {

struct GpuDescription {
  std::string name;
  /// Such as "sm_90".
  std::string arch;
  /// The newest CUDA version that the driver supports, such as "13.0".
  std::string driverVersion;
  /// Whether only one process at a time can use it.
  bool exclusive = false;
  /// Under MPS, a fault of any process on the GPU is reported to all of them.
  bool sharesFaults = false;
};

/// Whether the machine has no driver or no GPU at all, as against one that cannot be used.
bool meansNoGpu(const Error& error);

/// Holds a context. A fault or a hang spoils it for good, so the process must be killed then.
class Gpu {
public:
  /// Throws `Lacking` where no GPU can be used. An exclusive one is taken only by the first launch.
  Gpu();
  ~Gpu();

  const GpuDescription& description() const;

  /// Runs the module's cubin, or else its PTX. A kernel that takes longer than `seconds` ends
  /// as a hang. Throws `BadInput` where the driver refuses the module or the launch, and
  /// `Lacking` for any failure that is not the kernel's doing.
  Execution run(const Module& module, const Inputs& inputs, double seconds = 60);

private:
  struct Context;
  std::unique_ptr<Context> context_;
};

} // namespace cureduce
