#include "frontend/frontend.h"

#include "frontend/builtin_variables.h"
#include "frontend/diagnostics.h"
#include "frontend/file_system.h"
#include "frontend/kernels.h"
#include "frontend/parse.h"
#include "frontend/preambles.h"
#include "frontend/signatures.h"

#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Lex/PreprocessorOptions.h>

namespace cureduce {

using namespace frontend;

/// Each member needs those before it.
struct Unit::State {
  std::shared_ptr<const Preamble> preamble;
  std::unique_ptr<llvm::MemoryBuffer> text;
  std::unique_ptr<llvm::MemoryBuffer> probe;
  Diagnostics diagnostics;
  std::optional<llvm::LLVMContext> context;
  std::optional<Parse> parse;
  llvm::Module* ir = nullptr;
  const clang::FunctionDecl* kernel = nullptr;
  Signature signature;
};

Unit::Unit(std::unique_ptr<State> state) : state_(std::move(state)) {}
Unit::Unit(Unit&&) noexcept = default;
Unit::~Unit() = default;

clang::CompilerInstance& Unit::compiler() const { return state_->parse->compiler(); }
clang::ASTContext& Unit::ast() const { return compiler().getASTContext(); }
const clang::FunctionDecl& Unit::kernel() const { return *state_->kernel; }
const Signature& Unit::signature() const { return state_->signature; }
const std::vector<Warning>& Unit::warnings() const { return state_->diagnostics.warnings(); }
llvm::Module& Unit::ir() const { return *state_->ir; }

namespace {

void runClang(Unit::State& unit, const Case& kernelCase, std::uint32_t preambleEnd, Emit emit) {
  unit.text = llvm::MemoryBuffer::getMemBufferCopy(
      kernelCase.source.text + (kernelCase.kernel.empty() ? "" : probeInclusion()), mainFileName);
  unit.probe = llvm::MemoryBuffer::getMemBufferCopy(kernelProbe(kernelCase.kernel));

  auto invocation = std::make_shared<clang::CompilerInvocation>(*unit.preamble->invocation);
  auto files = fileSystem();
  unit.preamble->precompiled.AddImplicitPreamble(*invocation, files, unit.text.get());
  clang::PreprocessorOptions& options = invocation->getPreprocessorOpts();
  options.PrecompiledPreambleBytes = {preambleEnd, true};
  options.addRemappedFile(probeFileName, unit.probe.get());
  options.RetainRemappedFileBuffers = true;

  clang::CodeGenerator* generator = nullptr;
  unit.parse.emplace(invocation, files, unit.diagnostics,
                     [&](clang::CompilerInstance& compiler) -> std::unique_ptr<clang::ASTConsumer> {
                       if (emit == Emit::Ast)
                         return std::make_unique<clang::ASTConsumer>();
                       auto consumer =
                           clang::CreateLLVMCodeGen(compiler, mainFileName, unit.context.emplace());
                       generator = consumer.get();
                       return consumer;
                     });
  unit.ir = generator ? generator->GetModule() : nullptr;
}

bool isInProbe(const Diagnostics::Error& error) {
  return error.elsewhere && error.elsewhere->file == probeFileName;
}

} // namespace

struct Frontend::State {
  Toolkit toolkit;
  Preambles preambles;
};

Frontend::Frontend(Toolkit toolkit) : state_(std::make_unique<State>(std::move(toolkit))) {}
Frontend::~Frontend() = default;

const Toolkit& Frontend::toolkit() const { return state_->toolkit; }

Unit Frontend::parse(const Case& kernelCase, Emit emit) {
  const Source& source = kernelCase.source;
  const LeadingIncludes includes = leadingIncludes(source.text);
  const Library library = libraryFor(source.text, kernelCase.compile);

  auto unit = std::make_unique<Unit::State>();
  unit->preamble =
      state_->preambles.get(commandLine(toolkit(), kernelCase.compile, library), includes.lines);
  runClang(*unit, kernelCase, includes.end, emit);

  clang::CompilerInstance& compiler = unit->parse->compiler();
  const auto& errors = unit->diagnostics.errors();
  if (!std::ranges::all_of(errors, isInProbe))
    failToCompile(errors, source);
  if (!errors.empty())
    failToFindKernel(compiler.getASTContext(), kernelCase.kernel);
  unit->kernel = &findKernel(compiler.getASTContext(), kernelCase.kernel);
  unit->signature = signatureOf(*unit->kernel, kernelCase.kernel);
  if (unit->ir)
    lowerBuiltinVariables(*unit->ir);
  return Unit(std::move(unit));
}

} // namespace cureduce
