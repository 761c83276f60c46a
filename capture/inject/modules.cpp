#include "capture/inject/modules.h"

#include "capture/inject/driver.h"
#include "capture/inject/nvidia.h"

#include <algorithm>
#include <cstring>
#include <elf.h>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <ranges>
#include <vector>

namespace cureduce::capture {
namespace {

using nvidia::Role;

struct Loaded {
  void* handle = nullptr;
  /// A library stands for one module in each context.
  bool isLibrary = false;
  std::shared_ptr<const Image> image;
};

struct AllLoaded {
  std::mutex mutex;
  std::uint64_t serials = 0;
  std::vector<Loaded> list;
};

/// It is never destroyed, as the runtime unloads its modules while the process exits.
AllLoaded& allLoaded() {
  static auto* const all = new AllLoaded;
  return *all;
}

template <class Header>
Header headerAt(const char* bytes) {
  Header header{};
  std::memcpy(static_cast<void*>(&header), bytes, sizeof header);
  return header;
}

/// The driver is told no size, so each kind of image says where it ends.
std::string_view extentOf(const char* image) {
  if (headerAt<std::uint32_t>(image) == nvidia::FatBinary::magicNumber) {
    const auto header = headerAt<nvidia::FatBinary>(image);
    return {image, header.headerBytes + header.entryBytes};
  }
  if (std::strncmp(image, ELFMAG, SELFMAG) != 0)
    return image;
  const auto header = headerAt<Elf64_Ehdr>(image);
  return {image, std::max(header.e_shoff + header.e_shnum * sizeof(Elf64_Shdr),
                          header.e_phoff + header.e_phnum * sizeof(Elf64_Phdr))};
}

Image imageAt(const char* given, bool isPath) {
  if (isPath) {
    std::ifstream file(given, std::ios::binary);
    return {.copy = {std::istreambuf_iterator(file), {}}, .path = std::filesystem::absolute(given)};
  }
  if (headerAt<std::uint32_t>(given) == nvidia::FatBinaryWrapper::magicNumber)
    return {.inProgram = extentOf(headerAt<nvidia::FatBinaryWrapper>(given).fatBinary)};
  return {.copy = std::string(extentOf(given))};
}

} // namespace

void followModules(Role role, const void* arguments) {
  const auto* words = static_cast<void* const*>(arguments);
  auto& [mutex, serials, list] = allLoaded();
  const std::scoped_lock lock(mutex);
  void* handle = role == Role::Unload ? words[0] : *static_cast<void**>(words[0]);
  // The end of a context frees its handles without a call for each.
  std::erase_if(list, [&](const Loaded& loaded) { return loaded.handle == handle; });
  if (role == Role::Unload)
    return;
  Image image = imageAt(static_cast<const char*>(words[1]),
                        role == Role::LoadModuleFile || role == Role::LoadLibraryFile);
  image.serial = ++serials;
  list.push_back({handle, role == Role::LoadLibrary || role == Role::LoadLibraryFile,
                  std::make_shared<const Image>(std::move(image))});
}

std::shared_ptr<const Image> imageOf(void* module) {
  auto& [mutex, serials, list] = allLoaded();
  const std::scoped_lock lock(mutex);
  for (const auto& [handle, isLibrary, image] : list | std::views::reverse) {
    void* own = isLibrary ? nullptr : handle;
    if (isLibrary)
      driver("cuLibraryGetModule", &own, handle);
    if (own == module && own != nullptr)
      return image;
  }
  return nullptr;
}

} // namespace cureduce::capture
