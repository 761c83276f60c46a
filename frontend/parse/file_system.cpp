#include "frontend/parse/file_system.h"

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

std::optional<std::vector<fs::path>> visibleFolders;

class ConfinedFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  explicit ConfinedFileSystem(std::vector<fs::path> folders)
      : ProxyFileSystem(llvm::vfs::getRealFileSystem()), folders_(std::move(folders)) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override {
    if (!isVisible(path))
      return std::errc::no_such_file_or_directory;
    return ProxyFileSystem::status(path);
  }

  bool exists(const llvm::Twine& path) override { return isVisible(path); }

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine& path) override {
    if (!isVisible(path))
      return std::errc::no_such_file_or_directory;
    return ProxyFileSystem::openFileForRead(path);
  }

private:
  /// Clang looks at the folders on the way to a file, but never reads them.
  bool isVisible(const llvm::Twine& path) {
    const auto found = ProxyFileSystem::status(path);
    if (!found || !found->isRegularFile())
      return found && found->isDirectory();
    llvm::SmallString<256> real;
    return !getRealPath(path, real) && llvm::any_of(folders_, [&](const fs::path& folder) {
      return real.starts_with((folder / "").native());
    });
  }

  const std::vector<fs::path> folders_;
};

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
withBuiltInHeaders(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> machine) {
  static const auto builtIn = builtInHeaders();
  auto overlay = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(std::move(machine));
  overlay->pushOverlay(builtIn);
  return overlay;
}

} // namespace

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> fileSystem() {
  return withBuiltInHeaders(llvm::vfs::getRealFileSystem());
}

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> sourceFileSystem() {
  if (!visibleFolders)
    return fileSystem();
  return withBuiltInHeaders(llvm::makeIntrusiveRefCnt<ConfinedFileSystem>(*visibleFolders));
}

Confinement::Confinement(std::vector<fs::path> folders) {
  for (fs::path& folder : folders)
    folder = fs::canonical(folder);
  visibleFolders = std::move(folders);
}

Confinement::~Confinement() { visibleFolders.reset(); }

} // namespace cureduce::frontend
