#include "frontend/file_system.h"

namespace cureduce::frontend {
namespace {

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> builtInHeaders() {
  auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  const auto add = [&](std::string_view folder, std::string_view name, llvm::StringRef content) {
    files->addFile(fmt::format("{}/{}", folder, name), 0,
                   llvm::MemoryBuffer::getMemBufferCopy(content));
  };
  const auto embed = [&](std::string_view name, const char* content) {
    add(builtInFolder, name, content);
  };
#include "embedded_headers.inc"
  for (const char* name : {"assert.h", "climits", "cmath", "cstdlib", "cstring", "ctype.h",
                           "functional", "initializer_list", "limits", "math.h", "new", "stdio.h",
                           "stdlib.h", "string.h", "time.h", "utility"})
    add(emptyHeadersFolder, name, "");
  return files;
}

} // namespace

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> fileSystem() {
  static const auto builtIn = builtInHeaders();
  auto overlay =
      llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
  overlay->pushOverlay(builtIn);
  return overlay;
}

} // namespace cureduce::frontend
