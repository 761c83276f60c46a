#include "capture/inject/ptx_in_memory.h"

#include "capture/inject/protocol.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <fstream>
#include <set>
#include <sstream>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

namespace cureduce::capture {
namespace {

constexpr std::size_t chunkBytes = 1 << 20;
constexpr std::string_view opening = ".version ";

std::vector<Stretch> anonymousMappings() {
  std::vector<Stretch> all;
  std::ifstream mappings("/proc/self/maps");
  for (std::string line; std::getline(mappings, line);) {
    Stretch stretch;
    char dash = 0;
    std::string rights, offset, device, inode;
    std::istringstream(line) >> std::hex >> stretch.begin >> dash >> stretch.end >> rights >>
        offset >> device >> inode;
    if (rights == "rw-p" && inode == "0")
      all.push_back(stretch);
  }
  return all;
}

/// Through the system, as another thread may unmap the memory meanwhile.
std::string_view readChunk(Address address, Address end, std::string& buffer) {
  const iovec to{buffer.data(), std::min<std::size_t>(buffer.size(), end - address)};
  const iovec from{std::bit_cast<void*>(address), to.iov_len};
  const ssize_t size = process_vm_readv(getpid(), &to, 1, &from, 1, 0);
  return {buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

/// Allocators reserve far more than they use.
bool isUntouched(Address address, Address end) {
  std::vector<unsigned char> pages(chunkBytes / getpagesize());
  return mincore(std::bit_cast<void*>(address), std::min<std::size_t>(chunkBytes, end - address),
                 pages.data()) == 0 &&
         std::ranges::count(pages, 0) == std::ssize(pages);
}

std::string textAt(Address address, Address end) {
  std::string text;
  for (std::string buffer(1 << 14, '\0');;) {
    const std::string_view chunk = readChunk(address + text.size(), end, buffer);
    const auto* stop = std::ranges::find_if(
        chunk, [](unsigned char byte) { return byte < ' ' && std::isspace(byte) == 0; });
    text.append(chunk.begin(), stop);
    if (chunk.empty() || stop != chunk.end())
      return text;
  }
}

} // namespace

std::vector<std::string> ptxInMemory() {
  // Texts are copied only at the end, or the search would find its own copies.
  std::vector<Stretch> starts;
  std::string buffer(chunkBytes + opening.size() - 1, '\0');
  for (const auto [begin, end] : anonymousMappings())
    for (Address at = begin; at < end; at += chunkBytes) {
      const std::string_view chunk = isUntouched(at, end) ? "" : readChunk(at, end, buffer);
      for (const char* found = chunk.data();
           (found = static_cast<const char*>(
                memmem(found, chunk.end() - found, opening.data(), opening.size()))) != nullptr;
           ++found)
        starts.push_back({at + (found - chunk.data()), end});
    }
  std::set<std::string> texts;
  for (const auto [start, end] : starts)
    if (std::string text = textAt(start, end); text.find(".entry") != std::string::npos)
      texts.insert(std::move(text));
  return {texts.begin(), texts.end()};
}

} // namespace cureduce::capture
