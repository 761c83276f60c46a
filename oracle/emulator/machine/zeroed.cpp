#include "oracle/emulator/machine/zeroed.h"

#include <llvm/Support/MathExtras.h>
#include <new>
#include <sys/mman.h>

namespace cureduce::emulator {

void preferHugePages(void* start, std::size_t size) {
  constexpr std::uintptr_t hugePage = 2 << 20;
  const std::size_t before = -std::bit_cast<std::uintptr_t>(start) % hugePage;
  if (size >= before + hugePage)
    madvise(static_cast<char*>(start) + before, llvm::alignDown(size - before, hugePage),
            MADV_HUGEPAGE);
}

void* allocateZeros(std::size_t size) {
  void* start = std::calloc(size, 1);
  if (start == nullptr)
    throw std::bad_alloc();
  preferHugePages(start, size);
  return start;
}

} // namespace cureduce::emulator
