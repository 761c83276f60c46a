#include "oracle/nvidia/gpu.h"

#include "kernel/values/pointers.h"
#include "oracle/nvidia/device_memory.h"
#include "oracle/nvidia/gpu_descriptors.h"
#include "oracle/nvidia/loaded_module.h"
#include "support/diverted_output.h"
#include "support/limits.h"

#include <chrono>
#include <cstring>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>
#include <thread>

namespace cureduce {
namespace {

/// A copy of so many bytes takes about as long as one of a single byte.
constexpr std::uint64_t transferUnit = 64 << 10;

Bytes relocated(const Driver& driver, const Region& region,
                const std::vector<DeviceAddress>& addresses) {
  Bytes bytes = region.content.copy();
  bytes.resize(region.size);
  for (const Relocation& relocation : region.relocations) {
    const DeviceAddress target = addresses[relocation.buffer] + relocation.offset;
    std::memcpy(&bytes[relocation.at], &target, sizeof target);
  }
  for (const std::uint64_t offset : region.tensorMaps)
    encodeTensorMap(driver, std::span(bytes).subspan(offset));
  return bytes;
}

GpuDescription describe(const Driver& driver, int device) {
  using enum Driver::DeviceAttribute;
  const auto valueOf = [&](Driver::DeviceAttribute attribute) {
    int value = 0;
    driver.deviceAttribute(&value, attribute, device);
    return value;
  };
  std::array<char, 256> name{};
  driver.deviceName(name.data(), name.size(), device);
  return {name.data(), fmt::format("sm_{}{}", valueOf(Major), valueOf(Minor)),
          releaseOf(driver).getAsString(), valueOf(ComputeMode) == Driver::exclusiveProcess,
          valueOf(UsesMps) != 0};
}

} // namespace

struct Gpu::Context {
  Driver driver;
  Arena arena{driver};
  KeptFiles keptFiles{driver};
  int device = 0;
  void* handle = nullptr;
  GpuDescription description;

  std::uint64_t stackBytes = 0;
  std::uint64_t heapBytes = 0;

  void enter() {
    if (handle == nullptr)
      driver.retainContext(&handle, device);
    driver.setContext(handle);
  }

  /// The driver takes no new size for a heap that has been used, and a worker is replaced then.
  void setLimits(const Launch& launch) {
    for (const auto& [limit, bytes, set] :
         {std::tuple(Driver::Limit::StackBytes, launch.stackBytes, &stackBytes),
          std::tuple(Driver::Limit::HeapBytes, launch.heapBytes, &heapBytes)})
      if (bytes > *set)
        driver.call("cuCtxSetLimit", limit, std::size_t{* set = bytes});
  }

  void upload(DeviceAddress address, std::span<const std::uint8_t> bytes) const {
    if (!bytes.empty())
      driver.upload(address, bytes.data(), bytes.size());
  }

  /// Returns the address of each buffer. Those with pointers wait for the textures.
  std::vector<DeviceAddress> uploadPlainBuffers(std::span<const Region> buffers) {
    std::vector<DeviceAddress> addresses = arena.place(buffers);
    keptFiles.keepOnly(buffers);
    for (const auto& [buffer, address] : llvm::zip(buffers, addresses)) {
      if (!buffer.relocations.empty())
        continue;
      const Blob& content = buffer.content;
      const ByteRanges missing =
          keptFiles.copy(content, address) ? content.changes() : content.used();
      for (const auto& [begin, end] : alignedTo(missing, transferUnit, content.size()))
        upload(address + begin, content.bytes().subspan(begin, end - begin));
    }
    return addresses;
  }

  /// A large buffer shares with its first content all that the kernel has left as it was.
  Blob download(const Region& buffer, DeviceAddress address) const {
    if (buffer.size < Blob::largeSize)
      return Blob::filled(buffer.size, [&](std::span<std::uint8_t> bytes) {
        if (!bytes.empty())
          driver.download(bytes.data(), address, bytes.size());
      });
    constexpr std::uint64_t page = 4096;
    BlobDraft draft(buffer.content, buffer.size);
    ByteRanges changed;
    Bytes piece(Blob::largeSize);
    for (const auto& [begin, end] : alignedTo(buffer.watched.value_or(ByteRanges{{0, buffer.size}}),
                                              transferUnit, buffer.size))
      for (std::uint64_t start = begin; start < end; start += piece.size()) {
        const std::uint64_t size = std::min(piece.size(), end - start);
        driver.download(piece.data(), address + start, size);
        for (std::uint64_t at = 0; at < size; at += page)
          if (const std::uint64_t count = std::min(page, size - at);
              std::memcmp(&piece[at], &draft.bytes()[start + at], count) != 0) {
            std::copy_n(&piece[at], count, &draft.bytes()[start + at]);
            extend(changed, start + at, start + at + count);
          }
      }
    return std::move(draft).finish(changed);
  }

  std::vector<Blob> downloadBuffers(const Inputs& inputs,
                                    const std::vector<DeviceAddress>& addresses) const {
    const Placement placement(inputs, addresses);
    const auto portable = [&](DeviceAddress at) { return placement.portable(at).value_or(at); };
    std::vector<Blob> contents;
    for (const auto& [buffer, address] : llvm::zip(inputs.buffers, addresses))
      contents.push_back(
          mapPointers(inputs, buffer, address != 0 ? download(buffer, address) : Blob(), portable));
    return contents;
  }

  void launch(void* function, const Inputs& inputs,
              const std::vector<DeviceAddress>& addresses) const {
    std::vector<Bytes> parameters;
    std::vector<void*> pointers;
    parameters.reserve(inputs.parameters.size());
    pointers.reserve(inputs.parameters.size());
    for (const Region& parameter : inputs.parameters) {
      Bytes& bytes = parameters.emplace_back(relocated(driver, parameter, addresses));
      // The driver reads as much as the kernel declares, which is more if a struct's layout
      // differs.
      if (parameter.type < inputs.types.size() && !inputs.types[parameter.type].members.empty())
        bytes.resize(limits::parameterBytes.most);
      pointers.push_back(bytes.data());
    }

    const auto& [grid, block, sharedBytes, cooperative, cluster, stack, heap] = inputs.launch;
    if (sharedBytes != 0)
      driver.setFunctionAttribute(function, Driver::FunctionAttribute::MostDynamicSharedBytes,
                                  sharedBytes);
    if (constexpr unsigned portableCluster = 8; cluster.volume() > portableCluster)
      driver.setFunctionAttribute(function, Driver::FunctionAttribute::AllowsLargeClusters, 1);
    const std::vector<cuda_driver::Attribute> attributes = cuda_driver::attributesOf(inputs.launch);
    const cuda_driver::Configuration configuration{
        {grid, block, sharedBytes}, attributes.data(), std::uint32_t(attributes.size())};
    driver.launch(&configuration, function, pointers.data(), nullptr);
  }

  Driver::Result await(double seconds) const {
    const auto start = std::chrono::steady_clock::now();
    for (;;) {
      // The clock is read first, or a process that is suspended between the two would see a hang.
      const std::chrono::duration<double> waited = std::chrono::steady_clock::now() - start;
      const Driver::Result result = driver.queryStream.attempt(nullptr);
      if (result != Driver::Result::NotReady || waited.count() > seconds)
        return result;
      std::this_thread::sleep_for(waited / 16);
    }
  }
};

bool meansNoGpu(const Error& error) {
  return std::string_view(error.what()).starts_with(noGpuPrefix);
}

Gpu::Gpu() try : context_(std::make_unique<Context>()) {
  context_->driver.device(&context_->device, 0);
  context_->description = describe(context_->driver, context_->device);
  // A spare runner would keep an exclusive GPU from the one at work, or from a captured program.
  if (!context_->description.exclusive)
    context_->enter();
} catch (const Error& error) {
  throw Error(ExitStatus::Lacking, error.what());
}

Gpu::~Gpu() = default;

const GpuDescription& Gpu::description() const { return context_->description; }

Execution Gpu::run(const Module& module, const Inputs& inputs, double seconds) {
  const Driver& driver = context_->driver;
  context_->enter();
  context_->setLimits(inputs.launch);
  // Loaded for each launch, so that the module's own variables start afresh.
  LoadedModule loaded(driver, module);
  std::vector<DeviceAddress> addresses = context_->uploadPlainBuffers(allocatedBuffers(inputs));
  for (const Region& variable : llvm::drop_begin(inputs.buffers, addresses.size()))
    addresses.push_back(loaded.addressOf(variable));
  const TextureObjects textures(driver, inputs, addresses);
  for (const auto& [buffer, address] : llvm::zip(allocatedBuffers(inputs), addresses))
    if (!buffer.relocations.empty())
      context_->upload(address, relocated(driver, buffer, textures.targets()));
  for (const Region& global : inputs.globals)
    if (const DeviceAddress address = loaded.addressOf(global); address != 0)
      context_->upload(address, relocated(driver, global, textures.targets()));

  std::optional<DivertedOutput> output;
  if (module.ptx.find("vprintf") != std::string::npos)
    output.emplace();
  context_->launch(loaded.function(module.kernelSymbol), inputs, textures.targets());
  const Driver::Result result = context_->await(seconds);
  if (result != Driver::Result::Success)
    loaded.abandon();
  if (result == Driver::Result::NotReady)
    return {End::Hang};
  if (blameFor(result) == Blame::Kernel)
    return {End::Fault, driver.nameOf(result)};
  driver.queryStream.require(result);
  textures.readSurfaces();
  Execution execution{.buffers = context_->downloadBuffers(inputs, addresses),
                      .printCapacity = output ? driver.flushPrinted() : UINT64_MAX};
  if (std::optional<std::string> text = output ? output->take() : "")
    execution.printed = std::move(*text);
  else
    execution.printCapacity = 0;
  context_->arena.releaseIfLarge();
  return execution;
}

} // namespace cureduce
