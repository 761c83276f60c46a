#include "frontend/frontend.h"

#include "frontend/dialect/builtin_variables.h"
#include "frontend/dialect/leniency.h"
#include "frontend/kernels.h"
#include "frontend/parse/budget.h"
#include "frontend/parse/parse.h"
#include "frontend/parse/preambles.h"
#include "frontend/parse/signatures.h"

#include <clang/CodeGen/ModuleBuilder.h>

namespace cureduce {

using namespace frontend;

/// Each member needs those before it.
struct Unit::State {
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
const std::vector<Warning>& Unit::warnings() const {
  return state_->parse->diagnostics().warnings();
}
llvm::Module& Unit::ir() const { return *state_->ir; }

namespace {

Input inputOf(Frontend& frontend, const Case& kernelCase) {
  const std::string& text = kernelCase.source.text;
  Input input = frontend.preambles().inputOf(
      commandLine(frontend.toolkit(), kernelCase.compile, libraryFor(text, kernelCase.compile)),
      text + (kernelCase.kernel.empty() ? "" : probeInclusion()));
  input.addFile(probeFileName, kernelProbe(kernelCase.kernel));
  return input;
}

void runClang(Unit::State& unit, Input input, Emit emit) {
  clang::CodeGenerator* generator = nullptr;
  unit.parse.emplace(std::move(input),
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

/// With separate compilation, Clang adds the unit's ID to the names of static kernels and globals.
void restoreStaticNames(llvm::Module& module) {
  for (llvm::GlobalValue& global : module.global_values())
    for (const char* marker : {"__intern__", "__static__"})
      if (global.getName().contains(marker))
        global.setName(global.getName().rsplit(marker).first.str());
}

void finishIr(Unit::State& unit) {
  lowerBuiltinVariables(*unit.ir);
  if (unit.parse->compiler().getLangOpts().GPURelocatableDeviceCode)
    restoreStaticNames(*unit.ir);
}

bool restrictsParameters(const Case& kernelCase) {
  return llvm::is_contained(kernelCase.compile.flags, "--restrict") ||
         llvm::is_contained(kernelCase.oracle.otherFlags, "--restrict");
}

/// As if each pointer were declared `__restrict__`, so that the reference checks that promise.
void restrictParameters(const clang::FunctionDecl& kernel) {
  for (clang::ParmVarDecl* parameter : kernel.parameters())
    if (parameter->getType()->isObjectPointerType())
      parameter->setType(parameter->getType().withRestrict());
}

bool isInProbe(const Diagnostics::Error& error) {
  return error.elsewhere && error.elsewhere->file == probeFileName;
}

void findCasesKernel(Unit::State& unit, const Case& kernelCase) {
  const auto& errors = unit.parse->diagnostics().errors();
  if (!std::ranges::all_of(errors, isInProbe))
    failToCompile(errors, kernelCase.source);
  if (!errors.empty())
    failToFindKernel(unit.parse->ast(), kernelCase.kernel);
  unit.kernel = &findKernel(unit.parse->ast(), kernelCase.kernel);
  unit.signature = signatureOf(*unit.kernel, kernelCase.kernel);
}

} // namespace

struct Frontend::State {
  Toolkit toolkit;
  Preambles preambles;
};

Frontend::Frontend(Toolkit toolkit) : state_(std::make_unique<State>(std::move(toolkit))) {}
Frontend::~Frontend() = default;

const Toolkit& Frontend::toolkit() const { return state_->toolkit; }

Preambles& Frontend::preambles() { return state_->preambles; }

Unit Frontend::parse(const Case& kernelCase, Emit emit) {
  auto unit = std::make_unique<Unit::State>();
  runWithinBudget([&] {
    runClang(*unit, inputOf(*this, kernelCase), emit);
    if (mayCallHost(unit->parse->diagnostics().errors())) {
      unit = std::make_unique<Unit::State>();
      Input lenient = inputOf(*this, kernelCase);
      acceptHostCalls(lenient);
      runClang(*unit, std::move(lenient), emit);
    }
    findCasesKernel(*unit, kernelCase);
    if (unit->ir)
      finishIr(*unit);
    if (unit->ir && restrictsParameters(kernelCase))
      restrictParameters(*unit->kernel);
  });
  return Unit(std::move(unit));
}

} // namespace cureduce
