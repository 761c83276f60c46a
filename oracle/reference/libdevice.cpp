#include "oracle/reference/libdevice.h"

#include "support/error.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/MemoryBuffer.h>

namespace cureduce {
namespace {

/// Some functions of one libdevice, with all that they use. Merely to open the whole library takes
/// a fifth of a small candidate's time, and the candidates of a case ask for the same few.
struct Excerpt {
  std::string path;
  std::set<std::string> names;
  std::string bitcode;
};

void linkNeeded(llvm::Module& module, llvm::MemoryBufferRef bitcode) {
  auto library = llvm::getLazyBitcodeModule(bitcode, module.getContext());
  if (!library)
    fail(ExitStatus::Lacking, "cannot read {}: {}", bitcode.getBufferIdentifier().str(),
         llvm::toString(library.takeError()));
  (*library)->setTargetTriple(module.getTargetTriple());
  (*library)->setDataLayout(module.getDataLayout());
  if (llvm::Linker::linkModules(module, std::move(*library), llvm::Linker::LinkOnlyNeeded))
    fail(ExitStatus::Internal, "cannot link {}", bitcode.getBufferIdentifier().str());
}

Excerpt excerptOf(std::string path, std::set<std::string> names, const llvm::Module& like) {
  const auto whole = llvm::MemoryBuffer::getFile(path);
  if (!whole)
    fail(ExitStatus::Lacking, "cannot read {}: {}", path, whole.getError().message());
  llvm::LLVMContext context;
  llvm::Module module("excerpt", context);
  module.setTargetTriple(like.getTargetTriple());
  module.setDataLayout(like.getDataLayout());
  // The linker goes by name, and replaces each declaration with the library's own type.
  for (const std::string& name : names)
    module.getOrInsertFunction(name, llvm::Type::getVoidTy(context));
  linkNeeded(module, **whole);

  Excerpt excerpt{std::move(path), std::move(names)};
  llvm::raw_string_ostream stream(excerpt.bitcode);
  llvm::WriteBitcodeToFile(module, stream);
  return excerpt;
}

} // namespace

bool isInLibdevice(const llvm::Function& function) {
  return function.getName().starts_with("__nv_") || function.getName().starts_with("__internal_");
}

void linkLibdevice(llvm::Module& module, const Toolkit& toolkit) {
  std::set<std::string> names;
  for (const llvm::Function& function : module)
    if (function.isDeclaration() && function.getName().starts_with("__nv_"))
      names.insert(function.getName().str());
  if (names.empty())
    return;

  static std::mutex mutex;
  static Excerpt excerpt;
  const std::scoped_lock lock(mutex);
  if (excerpt.path != toolkit.libdevice() || !std::ranges::includes(excerpt.names, names)) {
    names.insert(excerpt.names.begin(), excerpt.names.end());
    excerpt = excerptOf(toolkit.libdevice(), std::move(names), module);
  }
  linkNeeded(module, {excerpt.bitcode, excerpt.path});
}

} // namespace cureduce
