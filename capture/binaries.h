// Reads what NVIDIA's compilers make: cubins, and fat binaries.
#pragma once

#include "toolkit/flags.h"

#include <llvm/ADT/StringRef.h>

namespace cureduce::capture {

/// Each part is empty where the cubin lacks it.
struct Cubin {
  /// The machine code of one kernel.
  std::string code;
  /// Only with line tables. It has no `.loc`.
  std::string ptx;
  /// Of the ptxas that made it, from CUDA 13 on. Flags that cureduce does not know are left out.
  std::string release;
  std::optional<Flags> flags;
};

bool isCubin(llvm::StringRef image);
Cubin readCubin(llvm::StringRef image, const std::string& kernel);

/// Their symbols.
std::vector<std::string> kernelsIn(llvm::StringRef cubin);

bool isFatBinary(llvm::StringRef image);
enum class EntryKind : std::uint16_t { None, Ptx, Cubin };
/// The entries of a fat binary for an architecture such as 90, unpacked. Throws `BadInput` where
/// the fat binary is damaged.
std::vector<std::string> entriesOf(llvm::StringRef image, EntryKind kind, std::uint32_t arch);

} // namespace cureduce::capture
