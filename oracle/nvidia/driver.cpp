#include "oracle/nvidia/driver.h"

#include "support/error.h"

#include <llvm/ADT/STLExtras.h>

namespace cureduce {
namespace {

using enum Driver::Result;

SharedLibrary loadDriver() {
  try {
    return SharedLibrary("libcuda.so.1");
  } catch (const Error& error) {
    fail(ExitStatus::Lacking, "{}{}", noGpuPrefix, error.what());
  }
}

} // namespace

const char* causeOf(Driver::Result result) {
  switch (result) {
  case OutOfMemory:
    return "the GPU is out of memory; nvidia-smi shows who holds it";
  case DeviceUnavailable:
    return "the GPU is in exclusive mode and another process holds it, or computing on it is "
           "prohibited; nvidia-smi shows which";
  case DriverMismatch:
    return "libcuda.so.1 and NVIDIA's kernel module are of different versions; after an update of "
           "the driver, restart the machine";
  case CompatibilityUnsupported:
    return "libcuda.so.1 is from a cuda-compat package, which this GPU does not support; take it "
           "off the library path";
  case LaunchTimeout:
    return "the GPU drives a display, whose watchdog has stopped the kernel; use another GPU";
  default:
    return nullptr;
  }
}

Driver::Driver() : library_(loadDriver()) {
  const Result result = init_.attempt(0);
  if (result == StubLibrary)
    fail(ExitStatus::Lacking,
         "{}libcuda.so.1 is the toolkit's stub, not the driver; take the `stubs` folder off the "
         "library path",
         noGpuPrefix);
  if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES"); result == NoDevice)
    fail(ExitStatus::Lacking, "{}the driver sees no device{}", noGpuPrefix,
         visible != nullptr ? fmt::format(", with CUDA_VISIBLE_DEVICES='{}'", visible) : "");
  init_.require(result);
}

std::uint64_t Driver::flushPrinted() const {
  Call<>(*this, "cuCtxSynchronize")();
  std::size_t capacity = 0;
  Call<std::size_t*, Limit>(*this, "cuCtxGetLimit")(&capacity, Limit::PrintBytes);
  return capacity;
}

std::string Driver::nameOf(Result result) const {
  const char* name = nullptr;
  errorName_.attempt(result, &name);
  return name != nullptr ? name : fmt::format("error {}", static_cast<int>(result));
}

void Driver::raise(const char* function, Result result) const {
  const char* cause = causeOf(result);
  if (cause == nullptr)
    errorString_.attempt(result, &cause);
  fail(blameFor(result) == Blame::Request ? ExitStatus::BadInput : ExitStatus::Lacking,
       "{} ({} in {})", cause != nullptr ? cause : "the driver fails", nameOf(result), function);
}

Blame blameFor(Driver::Result result) {
  if (llvm::is_contained({IllegalAddress, Assert, StackError, IllegalInstruction, MisalignedAddress,
                          InvalidAddressSpace, InvalidPc, LaunchFailed, TensorMemoryLeak},
                         result))
    return Blame::Kernel;
  if (llvm::is_contained({InvalidValue, InvalidImage, InvalidContext, NoBinaryForGpu, InvalidPtx,
                          InvalidSource, SymbolUnresolved, InvalidHandle, NotFound,
                          LaunchOutOfResources, CooperativeLaunchTooLarge, NotSupported,
                          UnsupportedInGraph, ImplicitInGraph, InvalidClusterSize},
                         result))
    return Blame::Request;
  return Blame::Machine;
}

} // namespace cureduce
