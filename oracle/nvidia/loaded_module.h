// NVIDIA's code for one case, loaded into the driver's current context.
#pragma once

#include "kernel/case/inputs.h"
#include "oracle/nvidia/driver.h"

#include <llvm/Support/VersionTuple.h>

namespace cureduce {

/// The newest release of CUDA that the driver supports.
llvm::VersionTuple releaseOf(const Driver& driver);

class LoadedModule {
public:
  /// Loads the cubin, or else the PTX. Throws `Lacking` where the driver is too old for it.
  LoadedModule(const Driver& driver, const Module& module);
  LoadedModule(const LoadedModule&) = delete;
  LoadedModule& operator=(const LoadedModule&) = delete;
  ~LoadedModule();

  /// Unloading waits for the kernel, which a spinning one never allows.
  void abandon() { handle_ = nullptr; }

  void* function(const std::string& symbol) const;
  /// 0 where the compiler has optimised the variable away, or has given an output another size.
  DeviceAddress addressOf(const Region& variable) const;

private:
  const Driver& driver_;
  const Module& module_;
  void* handle_ = nullptr;
};

} // namespace cureduce
