// A stand-in for the CUDA driver and CUPTI. Its device memory is the host's, and its kernels are
// host functions, so a program that uses it can be captured with no GPU. Its modules come
// from the file that STAND_IN_IMAGE names, if any.
#pragma once

#include "capture/inject/calls.h"
#include "capture/inject/nvidia.h"

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace cureduce::stand_in {

struct Kernel {
  std::string symbol;
  std::vector<std::size_t> parameterSizes;
  /// The variables of its module, by symbol.
  std::map<std::string, std::span<std::byte>> variables;
  /// For launches that the injected library makes: as the program has it, and as a module has it
  /// that the library has loaded.
  std::function<void(void** parameters)> optimised;
  std::function<void(void** parameters)> unoptimised;
};

struct Style {
  capture::nvidia::Function entry = capture::nvidia::Function::Launch;
  /// Passes a CUkernel in place of a CUfunction.
  bool byKernelHandle = false;
  /// Passes the parameters in one block, through `extra`.
  bool packed = false;
  /// Any address stands for a stream that does not block.
  void* stream = nullptr;
  /// Where it is an error, the kernel does not run.
  int result = 0;
  std::vector<capture::nvidia::Attribute> attributes;
  std::uint32_t blocks = 1;
};

/// As cuInit, it loads the library that CUDA_INJECTION64_PATH names.
void start();

/// Zeroed. Each allocation starts at the next multiple of 256 after the last.
void* allocate(std::size_t bytes);
/// The same, for memory that the host may use too. It has pages of its own.
void* allocateManaged(std::size_t bytes);
/// One range, mapped in segments of 2 MiB.
void* allocatePool(std::size_t gibibytes);

/// Makes one of `driverCalls`, by its name. It does nothing but begin or end a graph.
void call(std::string_view name, std::vector<void*> arguments = {});

/// Makes the graph that was captured last executable, and gives its handle.
void* instantiateGraph();
void launchGraph(void* executable);

/// `work` is what the kernel does; as on a GPU, it is done only when somebody waits for it.
void launch(const Kernel& kernel, std::uint32_t threads, std::vector<void*> parameters,
            std::function<void()> work, const Style& style = {});

extern "C" int cuCtxSynchronize();

/// For `work`: from now on the device answers with this error.
void fail(int error);

} // namespace cureduce::stand_in
