#include "support/pages.h"

#include "support/error.h"

#include <cstring>
#include <sys/mman.h>

namespace cureduce {

std::shared_ptr<const MemoryFile>
makeMemoryFile(std::uint64_t size, const std::function<void(std::span<std::uint8_t>)>& fill) {
  if (size / sysconf(_SC_PAGESIZE) > static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)))
    fail(ExitStatus::Lacking, "{} MiB of data do not fit into this machine's memory", size >> 20);
  auto file = std::make_shared<MemoryFile>(Descriptor(memfd_create("data", MFD_CLOEXEC)), size);
  if (ftruncate(file->descriptor.number(), static_cast<off_t>(size)) != 0)
    fail(ExitStatus::Lacking, "cannot hold {} MiB of data: {}", size >> 20, std::strerror(errno));
  const Pages pages(size);
  pages.mapOver(*file, MAP_SHARED);
  fill(pages.bytes());
  return file;
}

Pages::Pages(std::uint64_t size, const MemoryFile* file) {
  void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED)
    throw std::bad_alloc();
  start_ = {static_cast<std::uint8_t*>(start), {size}};
  if (file != nullptr)
    mapOver(*file, MAP_PRIVATE);
}

void Pages::mapOver(const MemoryFile& file, int sharing) const {
  if (mmap(start_.get(), file.size, PROT_READ | PROT_WRITE, sharing | MAP_FIXED | MAP_NORESERVE,
           file.descriptor.number(), 0) == MAP_FAILED)
    throw std::bad_alloc();
}

void Pages::Unmap::operator()(std::uint8_t* start) const { munmap(start, size); }

} // namespace cureduce
