// The files that Clang sees: the machine's own, and the headers that are built into the program.
#pragma once

#include "support/files.h"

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

/// The same, for reading a source: without the files that a `Confinement` hides.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> sourceFileSystem();

/// While it lives, sources that this process reads find none of the machine's files but those in
/// `folders`.
class Confinement {
public:
  explicit Confinement(std::vector<fs::path> folders);
  Confinement(const Confinement&) = delete;
  Confinement& operator=(const Confinement&) = delete;
  ~Confinement();
};

} // namespace cureduce::frontend
