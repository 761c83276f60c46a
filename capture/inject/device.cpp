#include "capture/inject/device.h"

#include "capture/inject/descriptors.h"

#include <algorithm>
#include <bit>

namespace cureduce::capture {
namespace {

using nvidia::PointerAttribute;

/// 0 where it has none.
std::uint64_t attributeOf(Address address, PointerAttribute attribute) {
  std::uint64_t value = 0;
  return driver("cuPointerGetAttribute", &value, attribute, address) == 0 ? value : 0;
}

Stretch stretchAt(Address address, PointerAttribute start, PointerAttribute size) {
  Address begin = 0;
  std::size_t bytes = 0;
  if (driver("cuPointerGetAttribute", &begin, start, address) != 0 ||
      driver("cuPointerGetAttribute", &bytes, size, address) != 0)
    return {};
  const Stretch stretch{begin, begin + bytes};
  return stretch.contains(address) ? stretch : Stretch{};
}

Stretch mappingAt(Address address) {
  return stretchAt(address, PointerAttribute::MappingStart, PointerAttribute::MappingSize);
}

/// The one block of all parameters that `extra` may give.
std::string_view packedIn(void** extra) {
  const char* buffer = nullptr;
  std::size_t size = 0;
  for (; extra != nullptr && *extra != nullptr; extra += 2) {
    const auto key = std::bit_cast<nvidia::Extra>(extra[0]);
    if (key == nvidia::Extra::Buffer)
      buffer = static_cast<const char*>(extra[1]);
    else if (key == nvidia::Extra::BufferSize)
      size = *static_cast<const std::size_t*>(extra[1]);
  }
  return {buffer, buffer != nullptr ? size : 0};
}

/// 0 unless the program has raised it above the driver's default.
std::uint64_t limitAbove(nvidia::Limit limit, std::size_t usual) {
  std::size_t bytes = 0;
  driver("cuCtxGetLimit", &bytes, limit);
  return bytes > usual ? bytes : 0;
}

} // namespace

std::string errorNameOf(int result) {
  const char* name = nullptr;
  driver("cuGetErrorName", result, &name);
  return name != nullptr ? name : "error " + std::to_string(result);
}

bool driverDescribesKernels() { return dlsym(driverLibrary(), "cuFuncGetParamInfo") != nullptr; }

void* handleIn(nvidia::Function entry, const void* arguments) {
  using enum nvidia::Function;
  return entry == Extended || entry == ExtendedPerThread
             ? static_cast<const nvidia::ExtendedArguments*>(arguments)->function
             : static_cast<const nvidia::LaunchArguments*>(arguments)->function;
}

PendingLaunch::PendingLaunch(nvidia::Function entry, const void* arguments, Serial serial)
    : handle_(handleIn(entry, arguments)), greeting_{.serial = serial} {
  using enum nvidia::Function;
  const auto* plain = static_cast<const nvidia::LaunchArguments*>(arguments);
  if (entry == Extended || entry == ExtendedPerThread) {
    take(*static_cast<const nvidia::ExtendedArguments*>(arguments));
  } else if (entry == Cooperative || entry == CooperativePerThread) {
    arguments_ = {plain->function, plain->shape, plain->parameters};
    greeting_.launch.cooperative = true;
  } else {
    arguments_ = *plain;
  }
  auto& [grid, block, sharedBytes, stream] = arguments_.shape;
  greeting_.launch.grid = grid;
  greeting_.launch.block = block;
  greeting_.launch.sharedBytes = sharedBytes;
  greeting_.launch.stackBytes = limitAbove(nvidia::Limit::StackBytes, 1 << 10);
  greeting_.launch.heapBytes = limitAbove(nvidia::Limit::HeapBytes, 8 << 20);

  stream = explicitStream(stream, entry == LaunchPerThread || entry == CooperativePerThread ||
                                      entry == ExtendedPerThread);

  // The handle may be a CUkernel, which stands for one function in each context.
  void*& function = arguments_.function;
  if (driver("cuFuncGetModule", &module_, function) != 0 &&
      driver("cuKernelGetFunction", &function, function) == 0)
    driver("cuFuncGetModule", &module_, function);
  image_ = imageOf(module_);
  greeting_.image = image_ ? image_->serial : 0;
  driver("cuFuncGetAttribute", &greeting_.arch, nvidia::FunctionAttribute::BinaryVersion, function);
  driver("cuFuncGetAttribute", &greeting_.ptxArch, nvidia::FunctionAttribute::PtxVersion, function);
  if (int device = 0; driver("cuCtxGetDevice", &device) == 0)
    driver("cuDeviceGetAttribute", &greeting_.sharesFaults, nvidia::DeviceAttribute::UsesMps,
           device);
}

void PendingLaunch::take(const nvidia::ExtendedArguments& extended) {
  if (extended.configuration == nullptr)
    return;
  const auto& [shape, attributes, count] = *extended.configuration;
  arguments_ = {extended.function, shape, extended.parameters, extended.extra};
  for (const nvidia::Attribute& attribute : std::span(attributes, count)) {
    if (attribute.id == nvidia::Attribute::Id::Cooperative)
      greeting_.launch.cooperative = attribute.value.x != 0;
    else if (attribute.id == nvidia::Attribute::Id::Cluster)
      greeting_.launch.cluster = attribute.value;
    else if (attribute.id == nvidia::Attribute::Id::EarlyStart)
      startsEarly_ = attribute.value.x != 0;
  }
}

std::string PendingLaunch::symbol() const {
  const char* name = nullptr;
  driver("cuFuncGetName", &name, arguments_.function);
  return name != nullptr ? name : "";
}

std::vector<std::string> PendingLaunch::parameters() const {
  const std::string_view packed = packedIn(arguments_.extra);
  std::vector<std::string> all;
  for (std::size_t offset = 0, size = 0;
       driver("cuFuncGetParamInfo", arguments_.function, all.size(), &offset, &size) == 0;) {
    if (arguments_.parameters != nullptr)
      all.emplace_back(static_cast<const char*>(arguments_.parameters[all.size()]), size);
    else
      all.emplace_back(packed.substr(std::min(offset, packed.size()), size)).resize(size);
    describeTensorMapsIn(std::as_writable_bytes(std::span(all.back())), 0);
  }
  return all;
}

Stretch PendingLaunch::variable(const std::string& symbol) const {
  Address address = 0;
  std::size_t size = 0;
  if (driver("cuModuleGetGlobal_v2", &address, &size, module_, symbol.c_str()) != 0)
    return {};
  return {address, address + size};
}

void* currentContext() {
  void* context = nullptr;
  driver("cuCtxGetCurrent", &context);
  return context;
}

void* explicitStream(void* handle, bool perThread) {
  return handle != nullptr
             ? handle
             : std::bit_cast<void*>(perThread ? nvidia::threadsOwnStream : nvidia::legacyStream);
}

Stream streamOf(void* handle) {
  Stream stream{.context = currentContext()};
  driver("cuStreamGetId", handle, &stream.id);
  if (std::bit_cast<std::uintptr_t>(handle) != nvidia::legacyStream) {
    unsigned flags = 0;
    driver("cuStreamGetFlags", handle, &flags);
    stream.kind =
        (flags & nvidia::nonBlocking) != 0 ? Stream::Kind::NonBlocking : Stream::Kind::Blocking;
  }
  return stream;
}

bool goesIntoGraph(void* stream) {
  int status = 0;
  return driver("cuStreamIsCapturing", stream, &status) == 0 && status != 0;
}

int settle() { return driver("cuCtxSynchronize"); }

std::future<int> settleInBackground() {
  std::packaged_task<int()> task([context = currentContext()] {
    callDepth = 1;
    driver("cuCtxSetCurrent", context);
    return settle();
  });
  std::future<int> result = task.get_future();
  std::thread(std::move(task)).detach();
  return result;
}

std::uint64_t printCapacity() {
  std::size_t bytes = 0;
  driver("cuCtxGetLimit", &bytes, nvidia::Limit::PrintBytes);
  return bytes;
}

bool isManaged(Address address) { return attributeOf(address, PointerAttribute::IsManaged) == 1; }

std::string_view viewOnHost(Stretch stretch) {
  const Address start = stretch.begin;
  const bool isShared =
      attributeOf(start, PointerAttribute::MemoryType) == nvidia::hostMemory || isManaged(start);
  const auto* bytes = std::bit_cast<const char*>(attributeOf(start, PointerAttribute::HostPointer));
  if (!isShared || bytes == nullptr || !allocationAt(stretch.begin).contains(stretch.end - 1))
    return {};
  return {bytes, stretch.size()};
}

Stretch allocationAt(Address address) {
  if (isMadeUp(address))
    return madeUpStretchAt(address);
  const Stretch range =
      stretchAt(address, PointerAttribute::RangeStart, PointerAttribute::RangeSize);
  // A range that the program reserved itself has memory only where it mapped some.
  Stretch mapped = mappingAt(address);
  if (range.empty() || mapped.empty())
    return range;
  while (mapped.begin > range.begin && !mappingAt(mapped.begin - 1).empty())
    mapped.begin = mappingAt(mapped.begin - 1).begin;
  while (mapped.end < range.end && !mappingAt(mapped.end).empty())
    mapped.end = mappingAt(mapped.end).end;
  return {std::max(range.begin, mapped.begin), std::min(range.end, mapped.end)};
}

int read(Address address, std::span<std::byte> bytes) {
  if (isMadeUp(address))
    return readMadeUp(address, bytes);
  const int result = driver("cuMemcpy", bytes.data(), address, bytes.size());
  describeTensorMapsIn(bytes, address);
  return result;
}

} // namespace cureduce::capture
