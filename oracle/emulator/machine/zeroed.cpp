#include "oracle/emulator/machine/zeroed.h"

#include <new>
#include <sys/mman.h>

namespace cureduce::emulator {

void* allocateZeros(std::size_t size, Pages& pages) {
  constexpr std::size_t hugePage = 2 << 20;
  if (size < hugePage) {
    void* start = std::calloc(size, 1);
    return start != nullptr ? start : throw std::bad_alloc();
  }
  pages = Pages(size);
  // Page faults can take as long as a run. But of a very large array, a few blocks touch little.
  madvise(pages.bytes().data(), size, size <= 16 * hugePage ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
  return pages.bytes().data();
}

} // namespace cureduce::emulator
