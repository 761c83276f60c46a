#include "capture/inject/symbols.h"

#include <elf.h>
#include <mutex>
#include <set>

namespace cureduce::capture {
namespace {

std::mutex mutex;
std::set<std::string> variables;

/// Zeros where the file is too short.
template <class Entry>
Entry entryAt(std::string_view file, std::size_t offset, std::size_t index = 0) {
  Entry entry{};
  if (offset += index* sizeof entry; offset < file.size())
    file.copy(reinterpret_cast<char*>(&entry), sizeof entry, offset);
  return entry;
}

} // namespace

void rememberVariablesIn(std::string_view cubin) {
  if (!cubin.starts_with(ELFMAG))
    return;
  const std::scoped_lock lock(mutex);
  const auto header = entryAt<Elf64_Ehdr>(cubin, 0);
  for (std::size_t section = 0; section < header.e_shnum; ++section) {
    const auto table = entryAt<Elf64_Shdr>(cubin, header.e_shoff, section);
    if (table.sh_type != SHT_SYMTAB)
      continue;
    const auto names = entryAt<Elf64_Shdr>(cubin, header.e_shoff, table.sh_link);
    for (std::size_t index = 0; index < table.sh_size / sizeof(Elf64_Sym); ++index) {
      const auto symbol = entryAt<Elf64_Sym>(cubin, table.sh_offset, index);
      const std::size_t name = names.sh_offset + symbol.st_name;
      if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC && symbol.st_size != 0 && name < cubin.size())
        variables.emplace(cubin.substr(name, cubin.find('\0', name) - name));
    }
  }
}

std::vector<std::string> rememberedVariables() {
  const std::scoped_lock lock(mutex);
  return {variables.begin(), variables.end()};
}

} // namespace cureduce::capture
