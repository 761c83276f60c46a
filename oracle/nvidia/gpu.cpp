#include "oracle/nvidia/gpu.h"

#include "oracle/nvidia/driver.h"

#include <chrono>
#include <cstring>
#include <llvm/Support/MathExtras.h>
#include <thread>

namespace cureduce {
namespace {

using enum ExitStatus;

constexpr int computeCapabilityMajor = 75;
constexpr int computeCapabilityMinor = 76;
constexpr int maxDynamicSharedBytes = 8;
constexpr std::uint64_t bufferAlignment = 256;

class LoadedModule {
public:
  LoadedModule(const Driver& driver, const Module& module) : driver_(driver) {
    const void* image = module.ptx.c_str();
    if (module.cubin.size() != 0)
      image = module.cubin.bytes().data();
    driver.require(BadInput, "cuModuleLoadData", &handle_, image);
  }
  LoadedModule(const LoadedModule&) = delete;
  LoadedModule& operator=(const LoadedModule&) = delete;
  ~LoadedModule() {
    if (handle_ != nullptr)
      driver_.attempt("cuModuleUnload", handle_);
  }

  /// Unloading waits for the kernel, which a spinning one never allows.
  void abandon() { handle_ = nullptr; }

  void* function(const std::string& symbol) const {
    void* function = nullptr;
    driver_.require(BadInput, "cuModuleGetFunction", &function, handle_, symbol.c_str());
    return function;
  }

  /// Empty where the compiler has optimised it away.
  std::optional<DeviceAddress> global(const std::string& symbol) const {
    DeviceAddress address = 0;
    std::size_t size = 0;
    if (driver_.attempt("cuModuleGetGlobal_v2", &address, &size, handle_, symbol.c_str()) !=
        Driver::Success)
      return std::nullopt;
    return address;
  }

private:
  const Driver& driver_;
  void* handle_ = nullptr;
};

/// One allocation for all buffers. It is kept between launches, as allocating costs more than one.
class Arena {
public:
  explicit Arena(const Driver& driver) : driver_(driver) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() { release(); }

  /// The address of each buffer, all zeroed.
  std::vector<DeviceAddress> place(const std::vector<Region>& buffers) {
    std::vector<DeviceAddress> addresses;
    std::size_t size = bufferAlignment;
    for (const Region& buffer : buffers) {
      addresses.push_back(size);
      size += llvm::alignTo(buffer.size + bufferAlignment, bufferAlignment);
    }
    if (size > capacity_) {
      release();
      driver_.require(Lacking, "cuMemAlloc_v2", &base_, size);
      capacity_ = size;
    }
    driver_.require(Lacking, "cuMemsetD8_v2", base_, std::uint8_t{0}, size);
    for (DeviceAddress& address : addresses)
      address += base_;
    return addresses;
  }

private:
  void release() {
    if (std::exchange(capacity_, 0) != 0)
      driver_.attempt("cuMemFree_v2", base_);
  }

  const Driver& driver_;
  DeviceAddress base_ = 0;
  std::size_t capacity_ = 0;
};

Bytes relocated(const Region& region, const std::vector<DeviceAddress>& addresses) {
  Bytes bytes = region.content.bytes();
  bytes.resize(region.size);
  for (const Relocation& relocation : region.relocations) {
    const DeviceAddress target = addresses[relocation.buffer] + relocation.offset;
    std::memcpy(&bytes[relocation.at], &target, sizeof target);
  }
  return bytes;
}

void clearUntouchedPointers(Bytes& bytes, const Region& region,
                            const std::vector<DeviceAddress>& addresses) {
  for (const Relocation& relocation : region.relocations) {
    const DeviceAddress target = addresses[relocation.buffer] + relocation.offset;
    if (std::memcmp(&bytes[relocation.at], &target, sizeof target) == 0)
      std::memset(&bytes[relocation.at], 0, sizeof target);
  }
}

} // namespace

struct Gpu::Context {
  Driver driver;
  Arena arena{driver};
  GpuDescription description;

  void upload(DeviceAddress address, const Bytes& bytes) const {
    if (!bytes.empty())
      driver.require(BadInput, "cuMemcpyHtoD_v2", address, bytes.data(), bytes.size());
  }

  void launch(void* function, const Inputs& inputs,
              const std::vector<DeviceAddress>& addresses) const {
    std::vector<Bytes> parameters;
    std::vector<void*> pointers;
    parameters.reserve(inputs.parameters.size());
    pointers.reserve(inputs.parameters.size());
    for (const Region& parameter : inputs.parameters)
      pointers.push_back(parameters.emplace_back(relocated(parameter, addresses)).data());

    const auto& [grid, block, sharedBytes, cooperative] = inputs.launch;
    if (sharedBytes != 0)
      driver.require(BadInput, "cuFuncSetAttribute", function, maxDynamicSharedBytes,
                     static_cast<int>(sharedBytes));
    void* const none = nullptr;
    // The cooperative call has no last parameter, and ignores the argument.
    driver.require(BadInput, cooperative ? "cuLaunchCooperativeKernel" : "cuLaunchKernel", function,
                   grid.x, grid.y, grid.z, block.x, block.y, block.z, sharedBytes, none,
                   pointers.data(), none);
  }

  Driver::Result await(double seconds) const {
    const auto start = std::chrono::steady_clock::now();
    for (;;) {
      const Driver::Result result = driver.attempt("cuStreamQuery", nullptr);
      const std::chrono::duration<double> waited = std::chrono::steady_clock::now() - start;
      if (result != Driver::NotReady || waited.count() > seconds)
        return result;
      std::this_thread::sleep_for(waited / 16);
    }
  }
};

Gpu::Gpu() : context_(std::make_unique<Context>()) {
  const Driver& driver = context_->driver;
  int device = 0;
  void* context = nullptr;
  driver.require(Lacking, "cuInit", 0U);
  driver.require(Lacking, "cuDeviceGet", &device, 0);
  driver.require(Lacking, "cuDevicePrimaryCtxRetain", &context, device);
  driver.require(Lacking, "cuCtxSetCurrent", context);

  std::array<char, 256> name{};
  int major = 0;
  int minor = 0;
  int version = 0;
  driver.require(Lacking, "cuDeviceGetName", name.data(), static_cast<int>(name.size()), device);
  driver.require(Lacking, "cuDeviceGetAttribute", &major, computeCapabilityMajor, device);
  driver.require(Lacking, "cuDeviceGetAttribute", &minor, computeCapabilityMinor, device);
  driver.require(Lacking, "cuDriverGetVersion", &version);
  context_->description = {name.data(), fmt::format("sm_{}{}", major, minor),
                           fmt::format("{}.{}", version / 1000, version % 1000 / 10)};
}

Gpu::~Gpu() = default;

const GpuDescription& Gpu::description() const { return context_->description; }

Execution Gpu::run(const Module& module, const Inputs& inputs, double seconds) {
  const Driver& driver = context_->driver;
  // Loaded for each launch, so that the module's own variables start afresh.
  LoadedModule loaded(driver, module);
  const std::vector<DeviceAddress> addresses = context_->arena.place(inputs.buffers);
  for (std::size_t index = 0; index < addresses.size(); ++index) {
    const Region& buffer = inputs.buffers[index];
    if (buffer.relocations.empty())
      context_->upload(addresses[index], buffer.content.bytes());
    else
      context_->upload(addresses[index], relocated(buffer, addresses));
  }
  for (const Region& global : inputs.globals)
    if (const auto symbol = module.globalSymbols.find(global.name);
        symbol != module.globalSymbols.end())
      if (const auto address = loaded.global(symbol->second))
        context_->upload(*address, relocated(global, addresses));

  context_->launch(loaded.function(module.kernelSymbol), inputs, addresses);
  if (const Driver::Result result = context_->await(seconds); result != Driver::Success) {
    loaded.abandon();
    return result == Driver::NotReady ? Execution{End::Hang}
                                      : Execution{End::Fault, driver.nameOf(result)};
  }

  Execution execution;
  for (std::size_t index = 0; index < addresses.size(); ++index) {
    Bytes bytes(inputs.buffers[index].size);
    if (!bytes.empty())
      driver.require(Lacking, "cuMemcpyDtoH_v2", bytes.data(), addresses[index], bytes.size());
    clearUntouchedPointers(bytes, inputs.buffers[index], addresses);
    execution.buffers.emplace_back(std::move(bytes));
  }
  return execution;
}

} // namespace cureduce
