// The GPU's memory that outlasts a launch.
#pragma once

#include "kernel/case/inputs.h"
#include "oracle/nvidia/driver.h"

#include <sys/types.h>

namespace cureduce {

class DeviceMemory {
public:
  DeviceMemory(const Driver& driver, std::size_t size);
  DeviceMemory(const DeviceMemory&) = delete;
  DeviceMemory& operator=(const DeviceMemory&) = delete;
  ~DeviceMemory() { driver_.free.attempt(address_); }

  DeviceAddress address() const { return address_; }
  std::size_t size() const { return size_; }

private:
  const Driver& driver_;
  const std::size_t size_;
  DeviceAddress address_ = 0;
};

/// One allocation for all buffers. It is kept between launches, as allocating costs more than one.
class Arena {
public:
  explicit Arena(const Driver& driver) : driver_(driver) {}

  /// The address of each buffer, all zeroed.
  std::vector<DeviceAddress> place(std::span<const Region> buffers);
  /// A program that is being captured may need that memory.
  void releaseIfLarge();

private:
  const Driver& driver_;
  std::optional<DeviceMemory> memory_;
};

/// Copies of the large inputs that keep coming. A copy within the GPU is some hundred times as fast
/// as one from the host.
class KeptFiles {
public:
  explicit KeptFiles(const Driver& driver) : driver_(driver) {}

  /// Forgets the others, unless these buffers have no file.
  void keepOnly(std::span<const Region> buffers);
  /// Whether it has copied the blob's file, without the blob's changes.
  bool copy(const Blob& blob, DeviceAddress to);

private:
  struct Entry {
    /// While it is open, no other file gets its number.
    std::shared_ptr<const MemoryFile> file;
    /// From its second launch on, if there is room.
    std::optional<DeviceMemory> memory;
  };

  const Driver& driver_;
  std::map<ino_t, Entry> entries_;
};

} // namespace cureduce
