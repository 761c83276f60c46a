// The few calls of the CUDA driver API that a launch needs. They are declared here, so that the
// build needs no NVIDIA header.
#pragma once

#include "kernel/case/driver_descriptors.h"
#include "kernel/case/driver_launch.h"
#include "oracle/nvidia/shared_library.h"

#include <cstdint>

namespace cureduce {

using DeviceAddress = std::uint64_t;

class Driver {
public:
  /// Those of CUresult that mean something of their own here.
  enum class Result : int {
    Success = 0,
    InvalidValue = 1,
    OutOfMemory = 2,
    StubLibrary = 34,
    RequiresNewerDriver = 36,
    DeviceUnavailable = 46,
    NoDevice = 100,
    InvalidImage = 200,
    InvalidContext = 201,
    NoBinaryForGpu = 209,
    InvalidPtx = 218,
    UnsupportedPtxVersion = 222,
    InvalidSource = 300,
    SymbolUnresolved = 302,
    InvalidHandle = 400,
    NotFound = 500,
    NotReady = 600,
    IllegalAddress = 700,
    LaunchOutOfResources = 701,
    LaunchTimeout = 702,
    Assert = 710,
    StackError = 714,
    IllegalInstruction = 715,
    MisalignedAddress = 716,
    InvalidAddressSpace = 717,
    InvalidPc = 718,
    LaunchFailed = 719,
    CooperativeLaunchTooLarge = 720,
    TensorMemoryLeak = 721,
    NotSupported = 801,
    DriverMismatch = 803,
    CompatibilityUnsupported = 804,
    UnsupportedInGraph = 900,
    ImplicitInGraph = 906,
    InvalidClusterSize = 912,
  };

  enum class DeviceAttribute : int { ComputeMode = 20, Major = 75, Minor = 76, UsesMps = 133 };
  enum class FunctionAttribute : int { MostDynamicSharedBytes = 8, AllowsLargeClusters = 14 };
  enum class Limit : int { StackBytes, PrintBytes, HeapBytes };
  /// The compute mode in which one process at a time may hold a context.
  static constexpr int exclusiveProcess = 3;

  template <class... Parameters>
  class Call {
  public:
    Call(const Driver& driver, const char* name)
        : driver_(driver), name_(name),
          function_(driver.library_.function<Result(Parameters...)>(name)) {}

    Result attempt(Parameters... arguments) const { return function_(arguments...); }
    void operator()(Parameters... arguments) const { require(function_(arguments...)); }
    /// Throws `BadInput` where the driver refuses the case, and `Lacking` for any other failure.
    void require(Result result) const {
      if (result != Result::Success)
        driver_.raise(name_, result);
    }

  private:
    const Driver& driver_;
    const char* name_;
    Result (*function_)(Parameters...);
  };

  /// Starts the driver. Throws `Lacking` where there is none, or it finds no GPU.
  Driver();
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;

  /// Such as "CUDA_ERROR_ILLEGAL_ADDRESS".
  std::string nameOf(Result result) const;

  /// For a call that few launches need.
  template <class... Arguments>
  void call(const char* name, Arguments... arguments) const {
    Call<Arguments...>(*this, name)(arguments...);
  }

  /// Has the driver write what kernels have printed, and returns the size of its buffer for that.
  std::uint64_t flushPrinted() const;

private:
  [[noreturn]] void raise(const char* function, Result result) const;

  const SharedLibrary library_;
  const Call<unsigned> init_{*this, "cuInit"};
  const Call<Result, const char**> errorName_{*this, "cuGetErrorName"};
  const Call<Result, const char**> errorString_{*this, "cuGetErrorString"};

public:
  const Call<int*> version{*this, "cuDriverGetVersion"};
  const Call<int*, int> device{*this, "cuDeviceGet"};
  const Call<char*, int, int> deviceName{*this, "cuDeviceGetName"};
  const Call<int*, DeviceAttribute, int> deviceAttribute{*this, "cuDeviceGetAttribute"};
  const Call<void**, int> retainContext{*this, "cuDevicePrimaryCtxRetain"};
  const Call<void*> setContext{*this, "cuCtxSetCurrent"};

  const Call<void**, const void*> loadModule{*this, "cuModuleLoadData"};
  const Call<void*> unloadModule{*this, "cuModuleUnload"};
  const Call<void**, void*, const char*> function{*this, "cuModuleGetFunction"};
  const Call<DeviceAddress*, std::size_t*, void*, const char*> global{*this,
                                                                      "cuModuleGetGlobal_v2"};

  const Call<DeviceAddress*, std::size_t> allocate{*this, "cuMemAlloc_v2"};
  const Call<DeviceAddress> free{*this, "cuMemFree_v2"};
  const Call<DeviceAddress, std::uint8_t, std::size_t> fill{*this, "cuMemsetD8_v2"};
  const Call<DeviceAddress, const void*, std::size_t> upload{*this, "cuMemcpyHtoD_v2"};
  const Call<void*, DeviceAddress, std::size_t> download{*this, "cuMemcpyDtoH_v2"};

  const Call<void*, FunctionAttribute, int> setFunctionAttribute{*this, "cuFuncSetAttribute"};
  const Call<const cuda_driver::Configuration*, void*, void**, void**> launch{*this,
                                                                              "cuLaunchKernelEx"};
  const Call<void*> queryStream{*this, "cuStreamQuery"};
};

/// Whose doing an error of the driver is.
enum class Blame {
  /// The kernel's own instructions can have ended a launch so.
  Kernel,
  /// The driver refuses what was asked of it, and nothing has run.
  Request,
  /// Failing memory, a watchdog or a GPU that has gone cannot be held against kernel or compiler.
  Machine,
};

Blame blameFor(Driver::Result result);

/// For the failures that a user can mend, and that the driver's own words do not explain; else
/// null.
const char* causeOf(Driver::Result result);

/// Opens the message of each error which says that the machine has no GPU, and not a broken one.
inline constexpr std::string_view noGpuPrefix = "no GPU was found: ";

} // namespace cureduce
