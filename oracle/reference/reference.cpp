#include "oracle/reference/reference.h"

#include "oracle/emulator/emulator.h"
#include "oracle/reference/checks/checks.h"
#include "oracle/reference/codegen.h"
#include "oracle/reference/inlining.h"
#include "support/error.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace cureduce {
namespace {

/// Once variables are in registers, `a = b` has no instruction, and so its line would not be seen.
void keepPlainCopies(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
    auto* value = store ? llvm::dyn_cast<llvm::LoadInst>(store->getValueOperand()) : nullptr;
    if (value == nullptr || !llvm::isa<llvm::AllocaInst>(store->getPointerOperand()) ||
        !llvm::isa<llvm::AllocaInst>(value->getPointerOperand()))
      continue;
    llvm::Type* type = value->getType();
    const std::uint64_t bits = function.getDataLayout().getTypeSizeInBits(type);
    if (type->isVectorTy() || type->isAggregateType() || (bits != 32 && bits != 64))
      continue;
    const char kind = type->isFloatingPointTy() ? "fd"[bits / 64] : "rl"[bits / 64];
    store->setOperand(0, llvm::IRBuilder<>(store).CreateCall(
                             llvm::InlineAsm::get(llvm::FunctionType::get(type, {type}, false),
                                                  fmt::format("selp.b{} $0, $1, $1, 1;", bits),
                                                  fmt::format("={0},{0}", kind), false),
                             {value}));
  }
}

} // namespace

struct Reference::Compiled {
  Signature signature;
  std::vector<Warning> warnings;
  std::vector<checks::MakeObserver> observers;
  bool punsPadding = true;
  std::vector<unsigned> restrictedParameters;
  std::optional<emulator::Program> program;
  /// Why there is no program.
  std::string obstacle;
};

Reference::Reference(Frontend& frontend, const Case& kernelCase)
    : compiled_(std::make_unique<Compiled>()) {
  const Unit unit = frontend.parse(kernelCase, Emit::Ir);
  linkKernel(unit, frontend.toolkit());
  checks::Instrumentation added = checks::instrument(unit, kernelCase);
  compiled_->signature = unit.signature();
  compiled_->warnings = unit.warnings();
  llvm::append_range(compiled_->warnings, added.warnings);
  compiled_->observers = std::move(added.observers);
  compiled_->punsPadding = added.punsPadding;
  for (const clang::ParmVarDecl* parameter : unit.kernel().parameters())
    if (parameter->getType().isRestrictQualified())
      compiled_->restrictedParameters.push_back(parameter->getFunctionScopeIndex());
  try {
    compiled_->program.emplace(generatePtx(unit, frontend.toolkit()));
  } catch (const Error& error) {
    if (error.status() != ExitStatus::Internal)
      throw;
    compiled_->obstacle = error.what();
  }
}

Reference::Reference(Reference&&) noexcept = default;
Reference::~Reference() = default;

const Signature& Reference::signature() const { return compiled_->signature; }

const std::vector<Warning>& Reference::warnings() const { return compiled_->warnings; }

emulator::Outcome Reference::run(const Inputs& inputs, const emulator::Options& options) const {
  if (!compiled_->program)
    return {.execution = {.end = End::Unsupported, .detail = compiled_->obstacle}};
  emulator::Options own = options;
  own.punsPadding = compiled_->punsPadding;
  for (const unsigned parameter : compiled_->restrictedParameters)
    for (const Relocation& pointer : inputs.parameters.at(parameter).relocations)
      own.restrictedBuffers.push_back(pointer.buffer);
  emulator::Outcome outcome = compiled_->program->runOnAllCores(inputs, own, compiled_->observers);
  // Only a kernel of the toolkit's own runs outside the source. It may work on items that it never
  // set, in scratch memory that the user does not read. Their marks keep them from being evidence.
  std::erase_if(outcome.findings, [](const Finding& finding) {
    return finding.kind == FindingKind::Uninitialized && finding.location.line == 0;
  });
  return outcome;
}

Module plainModuleOf(Frontend& frontend, const Case& kernelCase) {
  const Unit unit = frontend.parse(kernelCase, Emit::Ir);
  for (llvm::Function& function : unit.ir())
    if (!function.isDeclaration()) {
      keepPlainCopies(function);
      promoteScalars(
          function, [](const llvm::AllocaInst& local) { return llvm::isAllocaPromotable(&local); });
    }
  return generatePtx(unit, frontend.toolkit());
}

} // namespace cureduce
