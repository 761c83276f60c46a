#include "capture/binaries.h"

#include "capture/inject/nvidia.h"
#include "support/error.h"
#include "support/limits.h"
#include "toolkit/ptxas.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Object/ELF.h>
#include <llvm/Support/Regex.h>
#include <lz4.h>
#include <zstd.h>

namespace cureduce::capture {
namespace {

struct FatBinaryEntry {
  static constexpr std::uint64_t usesLz4 = 0x2000;
  static constexpr std::uint64_t usesZstd = 0x8000;

  EntryKind kind;
  std::uint16_t version;
  std::uint32_t headerBytes;
  /// With padding.
  std::uint64_t contentBytes;
  std::uint32_t packedBytes;
  std::uint32_t unusedA[2];
  std::uint32_t arch;
  std::uint64_t unusedB;
  std::uint64_t flags;
  std::uint64_t unusedC;
  std::uint64_t unpackedBytes;
};

/// Zeros where the bytes end early.
template <class Header>
Header headerOf(llvm::StringRef bytes) {
  Header header{};
  std::string_view(bytes).copy(reinterpret_cast<char*>(&header), sizeof header);
  return header;
}

std::string unpack(const FatBinaryEntry& entry, llvm::StringRef content) {
  if ((entry.flags & (FatBinaryEntry::usesLz4 | FatBinaryEntry::usesZstd)) == 0)
    return content.str();
  content = content.take_front(entry.packedBytes);
  std::string plain(std::min(entry.unpackedBytes, limits::gib), '\0');
  const std::size_t size =
      (entry.flags & FatBinaryEntry::usesZstd) != 0
          ? ZSTD_decompress(plain.data(), plain.size(), content.data(), content.size())
          : LZ4_decompress_safe(content.data(), plain.data(), static_cast<int>(content.size()),
                                static_cast<int>(plain.size()));
  if (size != entry.unpackedBytes)
    fail(ExitStatus::BadInput, "its fat binary cannot be unpacked");
  return plain;
}

/// Empty where there is none.
llvm::StringRef sectionOf(llvm::StringRef image, const std::string& name) {
  using llvm::expectedToOptional;
  const auto file = expectedToOptional(llvm::object::ELF64LEFile::create(image));
  const auto sections = file ? expectedToOptional(file->sections()) : std::nullopt;
  if (sections)
    for (const auto& section : *sections)
      if (expectedToOptional(file->getSectionName(section)) == name)
        return image.substr(section.sh_offset, section.sh_size);
  return "";
}

/// The last text of the note is the command line.
Flags flagsIn(llvm::StringRef note) {
  llvm::SmallVector<llvm::StringRef> options;
  const std::string line = " " + note.rtrim('\0').rsplit('\0').second.str();
  llvm::StringRef(line).split(options, " -", -1, /*KeepEmpty=*/false);
  Flags flags;
  for (const llvm::StringRef option : options)
    try {
      llvm::append_range(flags, normalizePtxasFlags({"-" + option.str()}));
    } catch (const Error&) {
      continue;
    }
  return flags;
}

} // namespace

bool isCubin(llvm::StringRef image) { return image.starts_with(llvm::ELF::ElfMagic); }

Cubin readCubin(llvm::StringRef image, const std::string& kernel) {
  Cubin cubin{sectionOf(image, ".text." + kernel).str(),
              sectionOf(image, ".nv_debug_ptx_txt").str()};
  std::ranges::replace(cubin.ptx, '\0', '\n');
  static const llvm::Regex release(", V([0-9.]+)");
  const llvm::StringRef note = sectionOf(image, ".note.nv.tkinfo");
  if (llvm::SmallVector<llvm::StringRef> groups;
      release.match(note.substr(note.find(", V")), &groups)) {
    cubin.release = groups[1];
    cubin.flags = flagsIn(note);
  }
  return cubin;
}

std::vector<std::string> kernelsIn(llvm::StringRef cubin) {
  constexpr std::uint8_t isEntry = 0x10;
  const llvm::StringRef names = sectionOf(cubin, ".strtab");
  std::vector<std::string> kernels;
  for (llvm::StringRef table = sectionOf(cubin, ".symtab"); !table.empty();
       table = table.substr(sizeof(llvm::ELF::Elf64_Sym)))
    if (const auto symbol = headerOf<llvm::ELF::Elf64_Sym>(table);
        symbol.getType() == llvm::ELF::STT_FUNC && (symbol.st_other & isEntry) != 0)
      kernels.push_back(names.substr(symbol.st_name).split('\0').first.str());
  return kernels;
}

bool isFatBinary(llvm::StringRef image) {
  return headerOf<nvidia::FatBinary>(image).magic == nvidia::FatBinary::magicNumber;
}

std::vector<std::string> entriesOf(llvm::StringRef image, EntryKind kind, std::uint32_t arch) {
  std::vector<std::string> entries;
  for (image = image.substr(headerOf<nvidia::FatBinary>(image).headerBytes); !image.empty();) {
    const auto entry = headerOf<FatBinaryEntry>(image);
    if (entry.headerBytes == 0)
      fail(ExitStatus::BadInput, "its fat binary cannot be read");
    image = image.substr(entry.headerBytes);
    if (entry.kind == kind && entry.arch == arch)
      entries.push_back(unpack(entry, image.take_front(entry.contentBytes)));
    image = image.substr(entry.contentBytes);
  }
  return entries;
}

} // namespace cureduce::capture
