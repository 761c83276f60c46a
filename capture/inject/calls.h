// The driver's calls that put work on a stream, order it, wait for it, or manage its memory,
// its modules and its graphs.
#pragma once

#include <cstdint>

namespace cureduce::capture::nvidia {

enum class Role {
  /// See `Function`.
  Launch,
  GraphLaunch,
  /// By a deprecated call, which does not name the parameters.
  OldLaunch,
  /// A copy, a fill or a host function that the caller does not wait for.
  Work,
  AwaitedWork,
  /// The event is the first argument.
  RecordEvent,
  /// The event is the second argument.
  WaitForEvent,
  /// These three show, where they succeed, that work has ended. The event is the first argument.
  AwaitEvent,
  AwaitStream,
  AwaitContext,
  BeginGraph,
  EndGraph,
  /// May free or move managed memory.
  ManageMemory,
  /// These four have the place for the handle first, and then the image or its path.
  LoadModule,
  LoadModuleFile,
  LoadLibrary,
  LoadLibraryFile,
  Unload,
  /// These two have the map first. The second is followed by a new address.
  MakeTensorMap,
  MoveTensorMap,
  /// Has the place for the executable graph first, and then the graph.
  Instantiate,
  /// These three have the executable graph first, and then another graph, a node, or nothing.
  UpdateGraph,
  UpdateNode,
  /// Destroys it, or changes it in a way that is not followed.
  LoseGraph,
};

constexpr bool startsWork(Role role) { return role <= Role::AwaitedWork; }
constexpr bool concernsModules(Role role) {
  return role >= Role::LoadModule && role <= Role::Unload;
}
constexpr bool concernsGraphs(Role role) { return role >= Role::Instantiate; }

inline constexpr int defaultStream = -1;

struct DriverCall {
  const char* name;
  /// CUPTI's numbers. The second is of the form that takes a null stream for the thread's own.
  std::uint32_t id;
  std::uint32_t perThreadId;
  Role role;
  /// The stream's offset among the arguments.
  int streamAt = defaultStream;
};

/// The CUPTI of CUDA 12.4 knows no call after this one.
inline constexpr std::uint32_t lastCallOfEveryCupti = 721;

inline constexpr DriverCall driverCalls[]{
    {"cuLaunchKernel", 307, 442, Role::Launch, 40},
    {"cuLaunchCooperativeKernel", 477, 478, Role::Launch, 40},
    {"cuLaunchKernelEx", 652, 653, Role::Launch},
    {"cuGraphLaunch", 514, 515, Role::GraphLaunch, 8},
    {"cuLaunch", 115, 0, Role::OldLaunch},
    {"cuLaunchGrid", 116, 0, Role::OldLaunch},
    {"cuLaunchGridAsync", 117, 0, Role::OldLaunch, 16},
    {"cuLaunchCooperativeKernelMultiDevice", 480, 0, Role::OldLaunch},
    {"cuMemsetD8Async", 216, 428, Role::Work, 24},
    {"cuMemsetD16Async", 218, 429, Role::Work, 24},
    {"cuMemsetD32Async", 220, 430, Role::Work, 24},
    {"cuMemsetD2D8Async", 222, 431, Role::Work, 40},
    {"cuMemsetD2D16Async", 224, 432, Role::Work, 40},
    {"cuMemsetD2D32Async", 226, 433, Role::Work, 40},
    {"cuMemsetD8_v2", 249, 411, Role::Work},
    {"cuMemsetD16_v2", 250, 412, Role::Work},
    {"cuMemsetD32_v2", 251, 413, Role::Work},
    {"cuMemsetD2D8_v2", 252, 414, Role::Work},
    {"cuMemsetD2D16_v2", 253, 415, Role::Work},
    {"cuMemsetD2D32_v2", 254, 416, Role::Work},
    {"cuMemcpyHtoDAsync_v2", 277, 421, Role::Work, 24},
    {"cuMemcpyDtoHAsync_v2", 279, 422, Role::Work, 24},
    {"cuMemcpyDtoD_v2", 280, 399, Role::Work},
    {"cuMemcpyDtoDAsync_v2", 281, 423, Role::Work, 24},
    {"cuMemcpyAtoHAsync_v2", 283, 420, Role::Work, 32},
    {"cuMemcpyAtoD_v2", 284, 401, Role::Work},
    {"cuMemcpyDtoA_v2", 285, 400, Role::Work},
    {"cuMemcpyAtoA_v2", 286, 404, Role::Work},
    {"cuMemcpy2DAsync_v2", 289, 424, Role::Work, 8},
    {"cuMemcpy3DAsync_v2", 291, 425, Role::Work, 8},
    {"cuMemcpyHtoAAsync_v2", 293, 419, Role::Work, 32},
    {"cuMemcpyAsync", 306, 418, Role::Work, 24},
    {"cuMemcpyPeer", 318, 409, Role::Work},
    {"cuMemcpyPeerAsync", 319, 426, Role::Work, 40},
    {"cuMemcpy3DPeer", 320, 410, Role::Work},
    {"cuMemcpy3DPeerAsync", 321, 427, Role::Work, 8},
    {"cuStreamAddCallback", 346, 437, Role::Work, 0},
    {"cuStreamWriteValue32", 460, 461, Role::Work, 0},
    {"cuStreamWriteValue64", 475, 476, Role::Work, 0},
    {"cuLaunchHostFunc", 527, 528, Role::Work, 0},
    {"cuStreamWriteValue32_v2", 663, 664, Role::Work, 0},
    {"cuStreamWriteValue64_v2", 665, 666, Role::Work, 0},
    {"cuMemcpyBatchAsync", 776, 777, Role::Work, 64},
    {"cuMemcpy3DBatchAsync", 778, 779, Role::Work, 32},
    {"cuMemcpyBatchAsync_v2", 796, 797, Role::Work, 56},
    {"cuMemcpy3DBatchAsync_v2", 798, 799, Role::Work, 24},
    {"cuMemcpyHtoD_v2", 276, 397, Role::AwaitedWork},
    {"cuMemcpyDtoH_v2", 278, 398, Role::AwaitedWork},
    {"cuMemcpyAtoH_v2", 282, 403, Role::AwaitedWork},
    {"cuMemcpy2D_v2", 287, 405, Role::AwaitedWork},
    {"cuMemcpy2DUnaligned_v2", 288, 406, Role::AwaitedWork},
    {"cuMemcpy3D_v2", 290, 407, Role::AwaitedWork},
    {"cuMemcpyHtoA_v2", 292, 402, Role::AwaitedWork},
    {"cuMemcpy", 305, 408, Role::AwaitedWork},
    {"cuEventRecord", 119, 441, Role::RecordEvent, 8},
    {"cuEventRecordWithFlags", 587, 588, Role::RecordEvent, 8},
    {"cuStreamWaitEvent", 295, 436, Role::WaitForEvent, 0},
    {"cuEventQuery", 120, 0, Role::AwaitEvent},
    {"cuEventSynchronize", 121, 0, Role::AwaitEvent},
    {"cuStreamQuery", 125, 439, Role::AwaitStream, 0},
    {"cuStreamSynchronize", 126, 440, Role::AwaitStream, 0},
    {"cuCtxSynchronize", 17, 0, Role::AwaitContext},
    {"cuCtxSynchronize_v2", 800, 0, Role::AwaitContext},
    {"cuStreamBeginCapture", 495, 496, Role::BeginGraph, 0},
    {"cuStreamBeginCapture_v2", 539, 540, Role::BeginGraph, 0},
    {"cuStreamBeginCaptureToGraph", 720, 721, Role::BeginGraph, 0},
    {"cuStreamEndCapture", 497, 498, Role::EndGraph, 0},
    {"cuMemFree_v2", 245, 0, Role::ManageMemory},
    {"cuCtxDestroy_v2", 322, 0, Role::ManageMemory},
    {"cuDevicePrimaryCtxReset_v2", 545, 0, Role::ManageMemory},
    {"cuStreamAttachMemAsync", 377, 438, Role::ManageMemory},
    {"cuMemAdvise", 457, 0, Role::ManageMemory},
    {"cuMemAdvise_v2", 715, 0, Role::ManageMemory},
    {"cuMemPrefetchAsync", 467, 468, Role::ManageMemory},
    {"cuMemPrefetchAsync_v2", 716, 717, Role::ManageMemory},
    {"cuModuleLoad", 18, 0, Role::LoadModuleFile},
    {"cuModuleLoadData", 19, 0, Role::LoadModule},
    {"cuModuleLoadDataEx", 20, 0, Role::LoadModule},
    {"cuModuleLoadFatBinary", 21, 0, Role::LoadModule},
    {"cuLibraryLoadData", 678, 0, Role::LoadLibrary},
    {"cuLibraryLoadFromFile", 679, 0, Role::LoadLibraryFile},
    {"cuModuleUnload", 22, 0, Role::Unload},
    {"cuLibraryUnload", 680, 0, Role::Unload},
    {"cuTensorMapEncodeTiled", 697, 0, Role::MakeTensorMap},
    {"cuTensorMapReplaceAddress", 699, 0, Role::MoveTensorMap},
    {"cuGraphInstantiate", 513, 0, Role::Instantiate},
    {"cuGraphInstantiate_v2", 578, 0, Role::Instantiate},
    {"cuGraphInstantiateWithFlags", 643, 0, Role::Instantiate},
    {"cuGraphInstantiateWithParams", 656, 657, Role::Instantiate},
    {"cuGraphExecUpdate", 561, 0, Role::UpdateGraph},
    {"cuGraphExecUpdate_v2", 696, 0, Role::UpdateGraph},
    {"cuGraphExecKernelNodeSetParams", 538, 0, Role::UpdateNode},
    {"cuGraphExecKernelNodeSetParams_v2", 692, 0, Role::UpdateNode},
    {"cuGraphExecMemcpyNodeSetParams", 562, 0, Role::UpdateNode},
    {"cuGraphExecMemsetNodeSetParams", 563, 0, Role::UpdateNode},
    {"cuGraphExecHostNodeSetParams", 564, 0, Role::UpdateNode},
    {"cuGraphExecEventRecordNodeSetEvent", 595, 0, Role::UpdateNode},
    {"cuGraphExecEventWaitNodeSetEvent", 596, 0, Role::UpdateNode},
    {"cuGraphExecExternalSemaphoresSignalNodeSetParams", 624, 0, Role::UpdateNode},
    {"cuGraphExecExternalSemaphoresWaitNodeSetParams", 625, 0, Role::UpdateNode},
    {"cuGraphExecBatchMemOpNodeSetParams", 672, 0, Role::UpdateNode},
    {"cuGraphExecNodeSetParams", 714, 0, Role::UpdateNode},
    {"cuGraphExecChildGraphNodeSetParams", 586, 0, Role::LoseGraph},
    {"cuGraphNodeSetEnabled", 650, 0, Role::LoseGraph},
    {"cuGraphExecDestroy", 516, 0, Role::LoseGraph},
};

} // namespace cureduce::capture::nvidia
