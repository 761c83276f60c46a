// Memory that costs nothing until it is touched, and files in memory that processes share.
#pragma once

#include "support/descriptor.h"

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

namespace cureduce {

/// It never changes once it is made.
struct MemoryFile {
  Descriptor descriptor;
  std::uint64_t size = 0;
};

/// `fill` gets zeros. Throws `Lacking` where the machine has too little memory.
std::shared_ptr<const MemoryFile>
makeMemoryFile(std::uint64_t size, const std::function<void(std::span<std::uint8_t>)>& fill);

class Pages {
public:
  Pages() = default;
  /// A private copy of the file, which is no longer than `size`, and then zeros. Throws
  /// `std::bad_alloc`.
  explicit Pages(std::uint64_t size, const MemoryFile* file = nullptr);

  std::span<std::uint8_t> bytes() const { return {start_.get(), start_.get_deleter().size}; }

private:
  friend std::shared_ptr<const MemoryFile>
  makeMemoryFile(std::uint64_t size, const std::function<void(std::span<std::uint8_t>)>& fill);

  struct Unmap {
    std::uint64_t size;
    void operator()(std::uint8_t* start) const;
  };
  void mapOver(const MemoryFile& file, int sharing) const;

  std::unique_ptr<std::uint8_t, Unmap> start_{nullptr, {}};
};

} // namespace cureduce
