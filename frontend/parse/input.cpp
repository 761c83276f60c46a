#include "frontend/parse/input.h"

#include "frontend/parse/file_system.h"
#include "support/error.h"

#include <clang/Lex/PreprocessorOptions.h>

namespace cureduce::frontend {

Input::Input(std::shared_ptr<clang::CompilerInvocation> invocation, std::string_view text)
    : invocation_(std::move(invocation)), files_(sourceFileSystem()) {
  addFile(mainFileName, text);
}

Input::Input(std::shared_ptr<const Preamble> preamble, std::string_view text, std::uint32_t skipped)
    : preamble_(std::move(preamble)),
      invocation_(std::make_shared<clang::CompilerInvocation>(*preamble_->invocation)),
      files_(sourceFileSystem()) {
  addFile(mainFileName, text);
  clang::PreprocessorOptions& options = invocation_->getPreprocessorOpts();
  options.PrecompiledPreambleBytes = {skipped, true};
  options.DisablePCHOrModuleValidation = clang::DisableValidationForModuleKind::PCH;
  // The preamble has read them already.
  options.UsePredefines = false;
  options.ImplicitPCHInclude = "/cureduce-preamble";

  auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  memory->addFileNoOwn(options.ImplicitPCHInclude, 0, *preamble_->precompiled);
  auto overlay = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(files_);
  overlay->pushOverlay(std::move(memory));
  files_ = std::move(overlay);
}

void Input::addFile(llvm::StringRef name, std::string_view text) {
  texts_.push_back(llvm::MemoryBuffer::getMemBufferCopy(text, name));
  invocation_->getPreprocessorOpts().addRemappedFile(name, texts_.back().get());
}

std::unique_ptr<clang::CompilerInstance>
Input::makeCompiler(clang::DiagnosticConsumer& diagnostics) {
  invocation_->getPreprocessorOpts().RetainRemappedFileBuffers = true;
  // Clang allows a launch from device code only with separate compilation, which wants a unit's ID.
  if (texts_.front()->getBuffer().contains("<<<")) {
    invocation_->getLangOpts().GPURelocatableDeviceCode = true;
    invocation_->getLangOpts().CUID = mainFileName;
  }
  auto compiler = std::make_unique<clang::CompilerInstance>(invocation_);
  compiler->setVirtualFileSystem(files_);
  compiler->createDiagnostics(&diagnostics, false);
  compiler->createFileManager();
  if (!compiler->createTarget())
    fail(ExitStatus::Internal, "Clang does not know the target {}",
         invocation_->getTargetOpts().CPU);
  return compiler;
}

} // namespace cureduce::frontend
