// A driver for cureduce's own runner, whose kernels do nothing. The environment steers it:
//   GPU_FAILS="cuInit 803"   this call gives that result
//   GPU_DRIVER=12040         its version; by default one that runs any code
//   GPU_EXCLUSIVE=FILE       it is in exclusive mode, and a context is a lock on this file
//   GPU_NEIGHBOUR=FILE       it is under MPS, and while this file exists, the next launch faults
//   GPU_PRINTS=TEXT          what a kernel with printf prints, through a buffer of 4 KiB

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <string>
#include <sys/file.h>

namespace {

int resultOf(const std::string& call) {
  const char* failure = std::getenv("GPU_FAILS");
  return failure != nullptr && std::string(failure).starts_with(call + " ")
             ? std::stoi(failure + call.size())
             : 0;
}

} // namespace

extern "C" {

int cuDriverGetVersion(int* version) {
  const char* chosen = std::getenv("GPU_DRIVER");
  *version = chosen != nullptr ? std::stoi(chosen) : 99'000;
  return 0;
}

int cuDeviceGetName(char* name, int size, int /*device*/) {
  std::snprintf(name, size, "stand-in");
  return 0;
}

int cuDeviceGetAttribute(int* value, int attribute, int /*device*/) {
  constexpr int computeMode = 20;
  constexpr int major = 75;
  const bool exclusive = std::getenv("GPU_EXCLUSIVE") != nullptr;
  *value = attribute == major ? 9 : attribute == computeMode && exclusive ? 3 : 0;
  if (constexpr int usesMps = 133; attribute == usesMps)
    *value = std::getenv("GPU_NEIGHBOUR") != nullptr ? 1 : 0;
  return 0;
}

int cuDevicePrimaryCtxRetain(void** context, int /*device*/) {
  constexpr int unavailable = 46;
  if (const char* file = std::getenv("GPU_EXCLUSIVE"))
    if (flock(open(file, O_CREAT | O_RDWR, 0600), LOCK_EX | LOCK_NB) != 0)
      return unavailable;
  *context = static_cast<void*>(context);
  return resultOf(__func__);
}

int cuGetErrorName(int result, const char** name) {
  *name = result == 700 ? "CUDA_ERROR_ILLEGAL_ADDRESS" : nullptr;
  return 0;
}

int cuModuleGetGlobal_v2(void** address, std::size_t* size, void* /*module*/,
                         const char* /*symbol*/) {
  static char anyGlobal[4096];
  *address = anyGlobal;
  *size = sizeof(int);
  return resultOf(__func__);
}

int cuMemAlloc_v2(void** address, std::size_t size) {
  *address = std::malloc(size);
  return resultOf(__func__);
}

int cuMemFree_v2(void* address) {
  std::free(address);
  return 0;
}

int cuMemsetD8_v2(void* to, unsigned char byte, std::size_t size) {
  std::memset(to, byte, size);
  return 0;
}

int cuMemcpyHtoD_v2(void* to, const void* from, std::size_t size) {
  std::memcpy(to, from, size);
  return resultOf(__func__);
}

int cuMemcpyDtoH_v2(void* to, const void* from, std::size_t size) {
  std::memcpy(to, from, size);
  return resultOf(__func__);
}

int cuMemcpyDtoD_v2(void* to, const void* from, std::size_t size) {
  std::memcpy(to, from, size);
  return resultOf(__func__);
}

int cuMemGetInfo_v2(std::size_t* unused, std::size_t* all) {
  *unused = *all = std::size_t{80} << 30;
  return 0;
}

int cuStreamQuery() {
  constexpr int illegalAddress = 700;
  const char* neighbour = std::getenv("GPU_NEIGHBOUR");
  return neighbour != nullptr && std::remove(neighbour) == 0 ? illegalAddress : resultOf(__func__);
}

int cuCtxSynchronize() {
  const char* text = std::getenv("GPU_PRINTS");
  std::fputs(text != nullptr ? text : "", stdout);
  return resultOf(__func__);
}

int cuCtxGetLimit(std::size_t* bytes, int /*limit*/) {
  *bytes = 1 << 12;
  return resultOf(__func__);
}

int cuInit() { return resultOf(__func__); }
int cuGetErrorString() { return resultOf(__func__); }
int cuDeviceGet() { return resultOf(__func__); }
int cuCtxSetCurrent() { return resultOf(__func__); }
int cuModuleLoadData() { return resultOf(__func__); }
int cuModuleUnload() { return resultOf(__func__); }
int cuModuleGetFunction() { return resultOf(__func__); }
int cuFuncSetAttribute() { return resultOf(__func__); }
int cuLaunchKernelEx() { return resultOf(__func__); }

} // extern "C"
