#include "oracle/nvidia/device_memory.h"

#include <llvm/Support/MathExtras.h>
#include <set>
#include <sys/stat.h>

namespace cureduce {
namespace {

/// Each request brings a file under a new descriptor.
std::optional<ino_t> numberOfFile(const Blob& blob) {
  struct stat status{};
  return blob.isLarge() && blob.file() && fstat(blob.file()->descriptor.number(), &status) == 0
             ? std::optional(status.st_ino)
             : std::nullopt;
}

} // namespace

DeviceMemory::DeviceMemory(const Driver& driver, std::size_t size) : driver_(driver), size_(size) {
  driver.allocate(&address_, size);
}

std::vector<DeviceAddress> Arena::place(std::span<const Region> buffers) {
  // What `cudaMalloc` gives, and a texture over linear memory needs.
  constexpr std::uint64_t alignment = 512;
  std::vector<DeviceAddress> addresses;
  std::size_t size = alignment;
  for (const Region& buffer : buffers) {
    addresses.push_back(size);
    size += llvm::alignTo(buffer.size + alignment, alignment);
  }
  const DeviceMemory& memory =
      memory_ && memory_->size() >= size ? *memory_ : memory_.emplace(driver_, size);
  driver_.fill(memory.address(), 0, size);
  for (DeviceAddress& address : addresses)
    address += memory.address();
  return addresses;
}

void Arena::releaseIfLarge() {
  constexpr std::size_t large = 256 << 20;
  if (memory_ && memory_->size() > large)
    memory_.reset();
}

void KeptFiles::keepOnly(std::span<const Region> buffers) {
  std::set<ino_t> wanted;
  for (const Region& buffer : buffers)
    if (const std::optional<ino_t> number = numberOfFile(buffer.content))
      wanted.insert(*number);
  if (!wanted.empty())
    std::erase_if(entries_, [&](const auto& entry) { return !wanted.contains(entry.first); });
}

bool KeptFiles::copy(const Blob& blob, DeviceAddress to) {
  const std::optional<ino_t> number = numberOfFile(blob);
  if (!number)
    return false;
  auto& [file, memory] = entries_[*number];
  if (!std::exchange(file, blob.file()))
    return false;
  if (!memory) {
    std::size_t unused = 0;
    std::size_t all = 0;
    driver_.call("cuMemGetInfo_v2", &unused, &all);
    if (unused < all / 2 + file->size)
      return false;
    driver_.upload(memory.emplace(driver_, file->size).address(), Blob(file).bytes().data(),
                   file->size);
  }
  driver_.call("cuMemcpyDtoD_v2", to, memory->address(), memory->size());
  return true;
}

} // namespace cureduce
