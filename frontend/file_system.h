// The files that Clang sees: the machine's own, and the headers that are built into the program.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

namespace cureduce::frontend {

inline constexpr std::string_view builtInFolder = "/<cureduce>";
/// Clang's resource folder.
inline constexpr std::string_view resourceFolder = "/<cureduce>/clang";
/// The content of frontend/headers.
inline constexpr std::string_view preludeFolder = "/<cureduce>/prelude";
/// An empty file for each standard header that the light library stands in for.
inline constexpr std::string_view emptyHeadersFolder = "/<cureduce>/empty";

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> fileSystem();

} // namespace cureduce::frontend
