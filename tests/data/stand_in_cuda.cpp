// Takes the place of CUDA's runtime and driver under a self-checking program. Its launch runs no
// kernel, but prints all that it was given. The environment steers it:
//   SIZES="8 4"         the sizes of the parameters
//   FLIP="2 0 12 1"     in launch 2, flip in buffer 0, byte 12, the bits 1
//   ENDS=fault|hang     how a launch ends;  ENDS=early: no allocation succeeds
//   PRINTS=TEXT         what the kernel prints
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sstream>
#include <string>
#include <sys/mman.h>
#include <vector>

namespace {

struct Dim3 {
  unsigned x, y, z;
};

constexpr int outOfMemory = 2, notReady = 600, illegalAddress = 700;

std::vector<std::size_t> bufferSizes;
int launches = 0;
Dim3 pushedGrid, pushedBlock;
std::size_t pushedShared;
unsigned char globalMemory[4096];

std::string setting(const char* name) { return getenv(name) ? getenv(name) : ""; }

unsigned char* addressOf(std::size_t buffer) {
  return reinterpret_cast<unsigned char*>(0x200000000000 + (buffer << 32));
}

void print(const char* what, const void* bytes, std::size_t size) {
  printf("%s ", what);
  for (std::size_t at = 0; at < size; ++at)
    printf("%02x", static_cast<const unsigned char*>(bytes)[at]);
  puts("");
}

int allocate(void** pointer, std::size_t size) {
  if (setting("ENDS") == "early")
    return outOfMemory;
  *pointer = mmap(addressOf(bufferSizes.size()), size, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
  memset(*pointer, 0xcd, size);
  bufferSizes.push_back(size);
  return 0;
}

int launch(Dim3 grid, Dim3 block, std::size_t shared, bool cooperative, void** arguments) {
  printf("launch %u %u %u, %u %u %u, %zu, %d\n", grid.x, grid.y, grid.z, block.x, block.y, block.z,
         shared, cooperative);
  std::istringstream sizes(setting("SIZES"));
  for (std::size_t size; sizes >> size;)
    print("parameter", *arguments++, size);
  for (std::size_t buffer = 0; buffer < bufferSizes.size(); ++buffer)
    print("buffer", addressOf(buffer), bufferSizes[buffer]);
  std::istringstream flip(setting("FLIP"));
  for (int when, buffer, offset, bits; flip >> when >> buffer >> offset >> bits;)
    if (when == launches)
      addressOf(buffer)[offset] ^= bits;
  fputs(setting("PRINTS").c_str(), stdout);
  ++launches;
  return 0;
}

int copy(void* to, const void* from, std::size_t size) {
  if (from == globalMemory)
    return memset(to, 0x77, size), 0;
  if (to == globalMemory)
    print("global", from, size);
  memcpy(to, from, size);
  return 0;
}

int set(void* to, int byte, std::size_t size) { return memset(to, byte, size), 0; }
int synchronize() { return setting("ENDS") == "fault" ? illegalAddress : 0; }
int query() { return setting("ENDS") == "hang" ? notReady : 0; }
int optIn(int bytes) { return printf("opt-in %d\n", bytes), 0; }

} // namespace

// clang-format off
extern "C" {
void* __cudaRegisterFatBinary() { return nullptr; }
void __cudaRegisterFatBinaryEnd() {}
void __cudaUnregisterFatBinary() {}
void __cudaRegisterFunction() {}
void __cudaRegisterVar() {}
void __cudaInitModule() {}
int __cudaGetKernel() { return 0; }
int __cudaPushCallConfiguration(Dim3 grid, Dim3 block, std::size_t shared) { return pushedGrid = grid, pushedBlock = block, pushedShared = shared, 0; }
int __cudaPopCallConfiguration(Dim3* grid, Dim3* block, std::size_t* shared) { return *grid = pushedGrid, *block = pushedBlock, *shared = pushedShared, 0; }
int __cudaLaunchKernel(void*, Dim3 grid, Dim3 block, void** arguments, std::size_t shared) { return launch(grid, block, shared, false, arguments); }
int cudaLaunchKernel(void*, Dim3 grid, Dim3 block, void** arguments, std::size_t shared) { return launch(grid, block, shared, false, arguments); }
int cudaLaunchCooperativeKernel(void*, Dim3 grid, Dim3 block, void** arguments, std::size_t shared) { return launch(grid, block, shared, true, arguments); }
int cudaMalloc(void** pointer, std::size_t size) { return allocate(pointer, size); }
int cudaMemset(void* to, int byte, std::size_t size) { return set(to, byte, size); }
int cudaMemcpy(void* to, const void* from, std::size_t size) { return copy(to, from, size); }
int cudaMemcpyToSymbol(void*, const void* from, std::size_t size) { return copy(globalMemory, from, size); }
int cudaGetSymbolAddress(void** address) { return *address = globalMemory, 0; }
int cudaFuncSetAttribute(void*, int, int bytes) { return optIn(bytes); }
int cudaGetLastError() { return 0; }
int cudaDeviceSynchronize() { return synchronize(); }
int cudaStreamQuery() { return query(); }
const char* cudaGetErrorName() { return "an error"; }
const char* cudaGetErrorString() { return "an error"; }

int cuInit() { return 0; }
int cuDeviceGet() { return 0; }
int cuDevicePrimaryCtxRetain() { return 0; }
int cuCtxSetCurrent() { return 0; }
int cuModuleLoadData() { return 0; }
int cuModuleGetFunction() { return 0; }
int cuModuleGetGlobal_v2(void** address) { return *address = globalMemory, 0; }
int cuMemAlloc_v2(void** pointer, std::size_t size) { return allocate(pointer, size); }
int cuMemsetD8_v2(void* to, unsigned char byte, std::size_t size) { return set(to, byte, size); }
int cuMemcpyHtoD_v2(void* to, const void* from, std::size_t size) { return copy(to, from, size); }
int cuMemcpyDtoH_v2(void* to, const void* from, std::size_t size) { return copy(to, from, size); }
int cuFuncSetAttribute(void*, int, int bytes) { return optIn(bytes); }
int cuLaunchKernel(void*, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz, unsigned shared, void*, void** arguments) { return launch({gx, gy, gz}, {bx, by, bz}, shared, false, arguments); }
int cuLaunchCooperativeKernel(void*, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz, unsigned shared, void*, void** arguments) { return launch({gx, gy, gz}, {bx, by, bz}, shared, true, arguments); }
int cuCtxSynchronize() { return synchronize(); }
int cuStreamQuery() { return query(); }
int cuGetErrorName(int, const char** name) { return *name = "an error", 0; }
}
