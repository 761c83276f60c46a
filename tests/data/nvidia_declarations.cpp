// Compiles only where the numbers and structs that cureduce declares itself are those of NVIDIA's
// own headers.

#include "capture/inject/calls.h"
#include "capture/inject/nvidia.h"
#include "oracle/nvidia/driver.h"
#include "oracle/nvidia/nvrtc_program.h"

#include <cupti.h>
#include <nvrtc.h>

// The header renames the call to its latest form, and the table holds both forms.
#undef cuMemPrefetchAsync
#undef cuMemAdvise

#define SAME(ours, theirs) static_assert(static_cast<long>(ours) == static_cast<long>(theirs))
#define AT(Ours, member, Theirs, theirs) SAME(offsetof(Ours, member), offsetof(Theirs, theirs))

namespace driver {
using cureduce::Driver;
using enum Driver::Result;
SAME(InvalidValue, CUDA_ERROR_INVALID_VALUE);
SAME(OutOfMemory, CUDA_ERROR_OUT_OF_MEMORY);
SAME(StubLibrary, CUDA_ERROR_STUB_LIBRARY);
SAME(DeviceUnavailable, CUDA_ERROR_DEVICE_UNAVAILABLE);
SAME(NoDevice, CUDA_ERROR_NO_DEVICE);
SAME(InvalidImage, CUDA_ERROR_INVALID_IMAGE);
SAME(InvalidContext, CUDA_ERROR_INVALID_CONTEXT);
SAME(InvalidHandle, CUDA_ERROR_INVALID_HANDLE);
SAME(NotSupported, CUDA_ERROR_NOT_SUPPORTED);
SAME(UnsupportedInGraph, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
SAME(ImplicitInGraph, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
SAME(InvalidClusterSize, CUDA_ERROR_INVALID_CLUSTER_SIZE);
SAME(NoBinaryForGpu, CUDA_ERROR_NO_BINARY_FOR_GPU);
SAME(InvalidPtx, CUDA_ERROR_INVALID_PTX);
SAME(UnsupportedPtxVersion, CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
SAME(InvalidSource, CUDA_ERROR_INVALID_SOURCE);
SAME(SymbolUnresolved, CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND);
SAME(NotFound, CUDA_ERROR_NOT_FOUND);
SAME(NotReady, CUDA_ERROR_NOT_READY);
SAME(IllegalAddress, CUDA_ERROR_ILLEGAL_ADDRESS);
SAME(LaunchOutOfResources, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
SAME(LaunchTimeout, CUDA_ERROR_LAUNCH_TIMEOUT);
SAME(Assert, CUDA_ERROR_ASSERT);
SAME(StackError, CUDA_ERROR_HARDWARE_STACK_ERROR);
SAME(IllegalInstruction, CUDA_ERROR_ILLEGAL_INSTRUCTION);
SAME(MisalignedAddress, CUDA_ERROR_MISALIGNED_ADDRESS);
SAME(InvalidAddressSpace, CUDA_ERROR_INVALID_ADDRESS_SPACE);
SAME(InvalidPc, CUDA_ERROR_INVALID_PC);
SAME(LaunchFailed, CUDA_ERROR_LAUNCH_FAILED);
SAME(CooperativeLaunchTooLarge, CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE);
SAME(DriverMismatch, CUDA_ERROR_SYSTEM_DRIVER_MISMATCH);
SAME(CompatibilityUnsupported, CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE);
#if CUDA_VERSION >= 13000
SAME(RequiresNewerDriver, CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER);
SAME(TensorMemoryLeak, CUDA_ERROR_TENSOR_MEMORY_LEAK);
#endif
SAME(Driver::DeviceAttribute::ComputeMode, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE);
SAME(Driver::DeviceAttribute::UsesMps, CU_DEVICE_ATTRIBUTE_MPS_ENABLED);
SAME(Driver::DeviceAttribute::Major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
SAME(Driver::DeviceAttribute::Minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
SAME(Driver::FunctionAttribute::MostDynamicSharedBytes,
     CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
SAME(Driver::Limit::PrintBytes, CU_LIMIT_PRINTF_FIFO_SIZE);
SAME(Driver::exclusiveProcess, CU_COMPUTEMODE_EXCLUSIVE_PROCESS);
} // namespace driver

namespace nvrtc {
using enum cureduce::NvrtcProgram::Result;
SAME(OutOfMemory, NVRTC_ERROR_OUT_OF_MEMORY);
SAME(InvalidOption, NVRTC_ERROR_INVALID_OPTION);
SAME(CompilationFailed, NVRTC_ERROR_COMPILATION);
SAME(BuiltinsFailed, NVRTC_ERROR_BUILTIN_OPERATION_FAILURE);
} // namespace nvrtc

namespace cureduce::capture::nvidia {
SAME(anotherSubscriber, CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED);
SAME(Domain::DriverApi, CUPTI_CB_DOMAIN_DRIVER_API);
SAME(Domain::Resource, CUPTI_CB_DOMAIN_RESOURCE);
SAME(moduleLoaded, CUPTI_CBID_RESOURCE_MODULE_LOADED);
SAME(Function::Launch, CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel);
SAME(Function::LaunchPerThread, CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel_ptsz);
SAME(Function::Cooperative, CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel);
SAME(Function::CooperativePerThread, CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel_ptsz);
SAME(Function::Extended, CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx);
SAME(Function::ExtendedPerThread, CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx_ptsz);
SAME(ApiCall::Site::Exit, CUPTI_API_EXIT);
SAME(Extra::Buffer, CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT);
SAME(Extra::BufferSize, CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT);
SAME(Attribute::Id::Cooperative, CU_LAUNCH_ATTRIBUTE_COOPERATIVE);
SAME(Attribute::Id::Cluster, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION);
SAME(Attribute::Id::EarlyStart, CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION);
SAME(DeviceAttribute::UsesMps, CU_DEVICE_ATTRIBUTE_MPS_ENABLED);
SAME(nonBlocking, CU_STREAM_NON_BLOCKING);
SAME(hostMemory, CU_MEMORYTYPE_HOST);
SAME(PointerAttribute::MemoryType, CU_POINTER_ATTRIBUTE_MEMORY_TYPE);
SAME(Limit::PrintBytes, CU_LIMIT_PRINTF_FIFO_SIZE);
SAME(PointerAttribute::IsManaged, CU_POINTER_ATTRIBUTE_IS_MANAGED);
SAME(PointerAttribute::HostPointer, CU_POINTER_ATTRIBUTE_HOST_POINTER);
SAME(FunctionAttribute::PtxVersion, CU_FUNC_ATTRIBUTE_PTX_VERSION);
SAME(FunctionAttribute::BinaryVersion, CU_FUNC_ATTRIBUTE_BINARY_VERSION);
SAME(PointerAttribute::RangeStart, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR);
SAME(PointerAttribute::RangeSize, CU_POINTER_ATTRIBUTE_RANGE_SIZE);
SAME(PointerAttribute::MappingStart, CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR);
SAME(PointerAttribute::MappingSize, CU_POINTER_ATTRIBUTE_MAPPING_SIZE);

AT(ApiCall, arguments, CUpti_CallbackData, functionParams);
AT(ApiCall, result, CUpti_CallbackData, functionReturnValue);
AT(Resource, cubin, CUpti_ResourceData, resourceDescriptor);
AT(Cubin, size, CUpti_ModuleResourceData, cubinSize);
AT(Cubin, bytes, CUpti_ModuleResourceData, pCubin);
AT(LaunchArguments, shape.grid, cuLaunchKernel_params, gridDimX);
AT(LaunchArguments, shape.block, cuLaunchKernel_params, blockDimX);
AT(LaunchArguments, shape.sharedBytes, cuLaunchKernel_params, sharedMemBytes);
AT(LaunchArguments, shape.stream, cuLaunchKernel_params, hStream);
AT(LaunchArguments, parameters, cuLaunchKernel_params, kernelParams);
AT(LaunchArguments, extra, cuLaunchKernel_params, extra);
AT(LaunchArguments, parameters, cuLaunchCooperativeKernel_params, kernelParams);
AT(ExtendedArguments, function, cuLaunchKernelEx_params, f);
AT(ExtendedArguments, extra, cuLaunchKernelEx_params, extra);
AT(Configuration, shape.stream, CUlaunchConfig, hStream);
AT(Configuration, attributes, CUlaunchConfig, attrs);
AT(Configuration, attributeCount, CUlaunchConfig, numAttrs);
AT(Attribute, value, CUlaunchAttribute, value);
SAME(sizeof(Attribute), sizeof(CUlaunchAttribute));
SAME(NodeType::Kernel, CU_GRAPH_NODE_TYPE_KERNEL);
SAME(NodeType::Graph, CU_GRAPH_NODE_TYPE_GRAPH);
SAME(NodeType::Empty, CU_GRAPH_NODE_TYPE_EMPTY);
AT(KernelNode, sharedBytes, CUDA_KERNEL_NODE_PARAMS_v2, sharedMemBytes);
AT(KernelNode, kernel, CUDA_KERNEL_NODE_PARAMS_v2, kern);
SAME(sizeof(KernelNode), sizeof(CUDA_KERNEL_NODE_PARAMS_v2));
AT(HostNode, argument, CUDA_HOST_NODE_PARAMS, userData);
SAME(sizeof(CUgraphEdgeData), 8);
SAME(sizeof(TensorMap), sizeof(CUtensorMap));
SAME(TensorMap::Element::Tf32Flushed, CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ);
SAME(modeOfBytes(128, leastSwizzle), CU_TENSOR_MAP_SWIZZLE_128B);
SAME(modeOfBytes(32, leastInterleave), CU_TENSOR_MAP_INTERLEAVE_32B);
AT(TiledMapArguments, data, cuTensorMapEncodeTiled_params, globalAddress);
AT(TiledMapArguments, fill, cuTensorMapEncodeTiled_params, oobFill);
SAME(Texture::Element::Half, CU_AD_FORMAT_HALF);
SAME(Texture::Edge::Border, CU_TR_ADDRESS_MODE_BORDER);
SAME(ResourceDescription::Kind::Pitched, CU_RESOURCE_TYPE_PITCH2D);
SAME(sizeof(ResourceDescription), sizeof(CUDA_RESOURCE_DESC));
AT(ResourceDescription, pitch, CUDA_RESOURCE_DESC, res.pitch2D.pitchInBytes);
SAME(sizeof(TextureDescription), sizeof(CUDA_TEXTURE_DESC));
AT(TextureDescription, border, CUDA_TEXTURE_DESC, borderColor);
SAME(TextureDescription::convertsSrgb, CU_TRSF_SRGB);
AT(ArrayDescription, flags, CUDA_ARRAY3D_DESCRIPTOR, Flags);
SAME(ArrayDescription::cubes, CUDA_ARRAY3D_CUBEMAP);
SAME(sizeof(ArrayCopy), sizeof(CUDA_MEMCPY3D));
AT(ArrayCopy, to.array, CUDA_MEMCPY3D, dstArray);

constexpr DriverCall rowOf(std::string_view name) {
  for (const DriverCall& row : driverCalls)
    if (row.name == name)
      return row;
  return {};
}

#define ID(name, field, theirs) SAME(rowOf(#name).field, CUPTI_DRIVER_TRACE_CBID_##theirs)
#define BOTH_IDS(name, suffix)                                                                     \
  ID(name, id, name);                                                                              \
  ID(name, perThreadId, name##suffix)
#define ON_STREAM(name, stream)                                                                    \
  BOTH_IDS(name, _ptsz);                                                                           \
  SAME(rowOf(#name).streamAt, offsetof(name##_params, stream))

ON_STREAM(cuLaunchKernel, hStream);
ON_STREAM(cuLaunchCooperativeKernel, hStream);
BOTH_IDS(cuLaunchKernelEx, _ptsz);
ON_STREAM(cuGraphLaunch, hStream);
ID(cuLaunch, id, cuLaunch);
ID(cuTensorMapEncodeTiled, id, cuTensorMapEncodeTiled);
ID(cuTensorMapReplaceAddress, id, cuTensorMapReplaceAddress);
ID(cuMemFree_v2, id, cuMemFree_v2);
ID(cuCtxDestroy_v2, id, cuCtxDestroy_v2);
ID(cuDevicePrimaryCtxReset_v2, id, cuDevicePrimaryCtxReset_v2);
BOTH_IDS(cuStreamAttachMemAsync, _ptsz);
ID(cuMemAdvise, id, cuMemAdvise);
ID(cuMemAdvise_v2, id, cuMemAdvise_v2);
BOTH_IDS(cuMemPrefetchAsync, _ptsz);
BOTH_IDS(cuMemPrefetchAsync_v2, _ptsz);
ID(cuLaunchGrid, id, cuLaunchGrid);
ID(cuLaunchGridAsync, id, cuLaunchGridAsync);
ID(cuLaunchCooperativeKernelMultiDevice, id, cuLaunchCooperativeKernelMultiDevice);
ON_STREAM(cuMemsetD8Async, hStream);
ON_STREAM(cuMemsetD16Async, hStream);
ON_STREAM(cuMemsetD32Async, hStream);
ON_STREAM(cuMemsetD2D8Async, hStream);
ON_STREAM(cuMemsetD2D16Async, hStream);
ON_STREAM(cuMemsetD2D32Async, hStream);
BOTH_IDS(cuMemsetD8_v2, _ptds);
BOTH_IDS(cuMemsetD16_v2, _ptds);
BOTH_IDS(cuMemsetD32_v2, _ptds);
BOTH_IDS(cuMemsetD2D8_v2, _ptds);
BOTH_IDS(cuMemsetD2D16_v2, _ptds);
BOTH_IDS(cuMemsetD2D32_v2, _ptds);
ON_STREAM(cuMemcpyHtoDAsync_v2, hStream);
ON_STREAM(cuMemcpyDtoHAsync_v2, hStream);
BOTH_IDS(cuMemcpyDtoD_v2, _ptds);
ON_STREAM(cuMemcpyDtoDAsync_v2, hStream);
ON_STREAM(cuMemcpyAtoHAsync_v2, hStream);
BOTH_IDS(cuMemcpyAtoD_v2, _ptds);
BOTH_IDS(cuMemcpyDtoA_v2, _ptds);
BOTH_IDS(cuMemcpyAtoA_v2, _ptds);
ON_STREAM(cuMemcpy2DAsync_v2, hStream);
ON_STREAM(cuMemcpy3DAsync_v2, hStream);
ON_STREAM(cuMemcpyHtoAAsync_v2, hStream);
ON_STREAM(cuMemcpyAsync, hStream);
BOTH_IDS(cuMemcpyPeer, _ptds);
ON_STREAM(cuMemcpyPeerAsync, hStream);
BOTH_IDS(cuMemcpy3DPeer, _ptds);
ON_STREAM(cuMemcpy3DPeerAsync, hStream);
ON_STREAM(cuStreamAddCallback, hStream);
ON_STREAM(cuStreamWriteValue32, stream);
ON_STREAM(cuStreamWriteValue64, stream);
ON_STREAM(cuLaunchHostFunc, hStream);
ON_STREAM(cuStreamWriteValue32_v2, stream);
ON_STREAM(cuStreamWriteValue64_v2, stream);
BOTH_IDS(cuMemcpyHtoD_v2, _ptds);
BOTH_IDS(cuMemcpyDtoH_v2, _ptds);
BOTH_IDS(cuMemcpyAtoH_v2, _ptds);
BOTH_IDS(cuMemcpy2D_v2, _ptds);
BOTH_IDS(cuMemcpy2DUnaligned_v2, _ptds);
BOTH_IDS(cuMemcpy3D_v2, _ptds);
BOTH_IDS(cuMemcpyHtoA_v2, _ptds);
BOTH_IDS(cuMemcpy, _ptds);
ON_STREAM(cuEventRecord, hStream);
ON_STREAM(cuEventRecordWithFlags, hStream);
ON_STREAM(cuStreamWaitEvent, hStream);
ID(cuEventQuery, id, cuEventQuery);
ID(cuEventSynchronize, id, cuEventSynchronize);
ON_STREAM(cuStreamQuery, hStream);
ON_STREAM(cuStreamSynchronize, hStream);
ID(cuCtxSynchronize, id, cuCtxSynchronize);
ON_STREAM(cuStreamBeginCapture, hStream);
ON_STREAM(cuStreamBeginCapture_v2, hStream);
ON_STREAM(cuStreamBeginCaptureToGraph, hStream);
ON_STREAM(cuStreamEndCapture, hStream);
ID(cuModuleLoad, id, cuModuleLoad);
ID(cuModuleLoadData, id, cuModuleLoadData);
ID(cuModuleLoadDataEx, id, cuModuleLoadDataEx);
ID(cuModuleLoadFatBinary, id, cuModuleLoadFatBinary);
ID(cuLibraryLoadData, id, cuLibraryLoadData);
ID(cuLibraryLoadFromFile, id, cuLibraryLoadFromFile);
ID(cuModuleUnload, id, cuModuleUnload);
ID(cuLibraryUnload, id, cuLibraryUnload);
ID(cuGraphInstantiate, id, cuGraphInstantiate);
ID(cuGraphInstantiate_v2, id, cuGraphInstantiate_v2);
ID(cuGraphInstantiateWithFlags, id, cuGraphInstantiateWithFlags);
BOTH_IDS(cuGraphInstantiateWithParams, _ptsz);
ID(cuGraphExecUpdate, id, cuGraphExecUpdate);
ID(cuGraphExecUpdate_v2, id, cuGraphExecUpdate_v2);
ID(cuGraphExecKernelNodeSetParams, id, cuGraphExecKernelNodeSetParams);
ID(cuGraphExecKernelNodeSetParams_v2, id, cuGraphExecKernelNodeSetParams_v2);
ID(cuGraphExecMemcpyNodeSetParams, id, cuGraphExecMemcpyNodeSetParams);
ID(cuGraphExecMemsetNodeSetParams, id, cuGraphExecMemsetNodeSetParams);
ID(cuGraphExecHostNodeSetParams, id, cuGraphExecHostNodeSetParams);
ID(cuGraphExecEventRecordNodeSetEvent, id, cuGraphExecEventRecordNodeSetEvent);
ID(cuGraphExecEventWaitNodeSetEvent, id, cuGraphExecEventWaitNodeSetEvent);
ID(cuGraphExecExternalSemaphoresSignalNodeSetParams, id, cuGraphExecExternalSemaphoresSignalNodeSetParams);
ID(cuGraphExecExternalSemaphoresWaitNodeSetParams, id, cuGraphExecExternalSemaphoresWaitNodeSetParams);
ID(cuGraphExecBatchMemOpNodeSetParams, id, cuGraphExecBatchMemOpNodeSetParams);
ID(cuGraphExecNodeSetParams, id, cuGraphExecNodeSetParams);
ID(cuGraphExecChildGraphNodeSetParams, id, cuGraphExecChildGraphNodeSetParams);
ID(cuGraphNodeSetEnabled, id, cuGraphNodeSetEnabled);
ID(cuGraphExecDestroy, id, cuGraphExecDestroy);
#if CUDA_VERSION >= 13000
ON_STREAM(cuMemcpyBatchAsync, hStream);
ON_STREAM(cuMemcpy3DBatchAsync, hStream);
ON_STREAM(cuMemcpyBatchAsync_v2, hStream);
ON_STREAM(cuMemcpy3DBatchAsync_v2, hStream);
ID(cuCtxSynchronize_v2, id, cuCtxSynchronize_v2);
#endif
} // namespace cureduce::capture::nvidia
