// The few structs and numbers of CUPTI and the driver that a launch involves. They are declared
// here, so that the build needs no NVIDIA header.
#pragma once

#include "kernel/case/driver_descriptors.h"
#include "kernel/case/driver_launch.h"

#include <cstddef>

namespace cureduce::capture::nvidia {

using namespace cuda_driver;

/// CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED
inline constexpr int anotherSubscriber = 39;

enum class Domain : int { DriverApi = 1, Resource = 3 };

/// In `Domain::Resource`.
inline constexpr std::uint32_t moduleLoaded = 6;

/// The launches in `Domain::DriverApi`. `PerThread` ones take a null stream for the thread's own.
enum class Function : std::uint32_t {
  Launch = 307,
  LaunchPerThread = 442,
  Cooperative = 477,
  CooperativePerThread = 478,
  Extended = 652,
  ExtendedPerThread = 653,
};

using Callback = void (*)(void* user, Domain domain, std::uint32_t id, const void* data);

/// CUpti_CallbackData
struct ApiCall {
  enum class Site : int { Enter, Exit };

  Site site;
  const char* functionName;
  void* arguments;
  const int* result;
};

/// CUpti_ModuleResourceData
struct Cubin {
  std::uint32_t id;
  std::size_t size;
  const char* bytes;
};

/// CUpti_ResourceData
struct Resource {
  void* context;
  void* stream;
  const Cubin* cubin;
};

/// Those of cuLaunchKernel. Those of cuLaunchCooperativeKernel end before `extra`.
struct LaunchArguments {
  void* function;
  Shape shape;
  void** parameters;
  void** extra;
};

/// The keys in `extra`, each followed by its value.
enum class Extra : std::uintptr_t { End, Buffer, BufferSize };

/// Those of cuLaunchKernelEx.
struct ExtendedArguments {
  const Configuration* configuration;
  void* function;
  void** parameters;
  void** extra;
};

/// The start of a fat binary, whose entries follow it.
struct FatBinary {
  static constexpr std::uint32_t magicNumber = 0xBA55ED50;

  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t headerBytes;
  std::uint64_t entryBytes;
};

/// What the CUDA runtime loads in place of one.
struct FatBinaryWrapper {
  static constexpr std::uint32_t magicNumber = 0x466243B1;

  std::uint32_t magic;
  std::uint32_t version;
  const char* fatBinary;
};

/// CUgraphNodeType
enum class NodeType : int { Kernel = 0, Graph = 4, Empty = 5 };

/// CUDA_KERNEL_NODE_PARAMS_v2
struct KernelNode {
  void* function;
  Dim3 grid;
  Dim3 block;
  std::uint32_t sharedBytes;
  void** parameters;
  void** extra;
  /// Stands in for a null `function`.
  void* kernel;
  void* context;
};

/// CUDA_HOST_NODE_PARAMS
struct HostNode {
  void (*function)(void*);
  void* argument;
};

enum class FunctionAttribute : int {
  PtxVersion = 5,
  BinaryVersion = 6,
  MostDynamicSharedBytes = 8
};

enum class DeviceAttribute : int { UsesMps = 133 };

/// Handles that stand for a default stream, and a flag of other streams.
inline constexpr std::uintptr_t legacyStream = 1;
inline constexpr std::uintptr_t threadsOwnStream = 2;
inline constexpr unsigned nonBlocking = 1;

/// The `MemoryType` of pinned memory.
inline constexpr unsigned hostMemory = 1;

enum class Limit : int { StackBytes, PrintBytes, HeapBytes };
enum class PointerAttribute : int {
  MemoryType = 2,
  HostPointer = 4,
  IsManaged = 8,
  RangeStart = 11,
  RangeSize = 12,
  MappingSize = 18,
  MappingStart = 19
};

} // namespace cureduce::capture::nvidia
