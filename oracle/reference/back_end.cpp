#include "oracle/reference/back_end.h"

#include "support/error.h"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/NVPTXAddrSpace.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

namespace cureduce {
namespace {

void setOption(llvm::StringRef name, llvm::StringRef value) {
  llvm::cl::getRegisteredOptions().lookup(name)->addOccurrence(0, name, value);
}

void initializeLlvm() {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  // Even at -O0 the combiner would fold faults away, such as the load in `p[3000] * 0`.
  setOption("combiner-disabled", "true");
  // A GPU has no library to convert between floats and __int128.
  setOption("expand-fp-convert-bits", "64");
  // As under NVRTC, sqrtf rounds correctly.
  setOption("nvvm-reflect-add", "__CUDA_PREC_SQRT=1");
}

std::unique_ptr<llvm::TargetMachine> machineFor(const llvm::Triple& triple,
                                                const clang::TargetOptions& target) {
  static std::once_flag initialized;
  std::call_once(initialized, initializeLlvm);
  std::string problem;
  const llvm::Target* backEnd = llvm::TargetRegistry::lookupTarget(triple, problem);
  if (backEnd == nullptr)
    fail(ExitStatus::Internal, "{}", problem);
  llvm::TargetOptions options;
  options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
  return std::unique_ptr<llvm::TargetMachine>(
      backEnd->createTargetMachine(triple, target.CPU, llvm::join(target.Features, ","), options,
                                   std::nullopt, std::nullopt, llvm::CodeGenOptLevel::None));
}

/// The instruction selector turns a mask and a shift by a constant into `bfe`, and counts on the
/// combiner to have folded the odd cases: alone, it gets `(x & 255) >> 15` wrong.
void hideShiftCounts(llvm::Function& function) {
  llvm::IRBuilder<> builder(function.getContext());
  std::map<std::uint64_t, llvm::Value*> hidden;
  for (llvm::Instruction& step : llvm::instructions(function)) {
    if (!llvm::isa<llvm::LShrOperator, llvm::AShrOperator>(step))
      continue;
    const auto* count = llvm::dyn_cast<llvm::ConstantInt>(step.getOperand(1));
    if (count == nullptr || !step.getType()->isIntegerTy())
      continue;
    const std::uint64_t number = count->getLimitedValue(UINT32_MAX);
    llvm::Value*& inRegister = hidden[number];
    if (inRegister == nullptr) {
      builder.SetInsertPointPastAllocas(&function);
      inRegister = builder.CreateCall(
          llvm::InlineAsm::get(llvm::FunctionType::get(builder.getInt32Ty(), false),
                               fmt::format("mov.b32 $0, {};", number), "=r", false));
    }
    builder.SetInsertPoint(&step);
    step.setOperand(1, builder.CreateZExtOrTrunc(inRegister, step.getType()));
  }
}

bool isInInitializer(const llvm::Constant& value) {
  return llvm::any_of(value.users(), [](const llvm::User* user) {
    const auto* holder = llvm::dyn_cast<llvm::Constant>(user);
    return holder != nullptr && (llvm::isa<llvm::GlobalValue>(holder) || isInInitializer(*holder));
  });
}

/// Clang copies `int* tiles[] = {a, b}` from a global. The back end would move the shared `a` into
/// its function, where that global cannot name it.
void keepAtModuleScope(llvm::GlobalVariable& variable) {
  if (variable.getAddressSpace() == llvm::NVPTXAS::ADDRESS_SPACE_SHARED &&
      variable.hasLocalLinkage() && isInInitializer(variable))
    variable.setLinkage(llvm::GlobalValue::ExternalLinkage);
}

[[noreturn]] void giveUp(void* /*context*/, const char* reason, bool /*isCrash*/) {
  fail(ExitStatus::Internal, "code that Clang cannot compile ({})",
       llvm::StringRef(reason).split('\n').first.str());
}

struct ErrorKeeper : llvm::DiagnosticHandler {
  std::string first;

  bool handleDiagnostics(const llvm::DiagnosticInfo& diagnostic) override {
    if (diagnostic.getSeverity() == llvm::DS_Error && first.empty()) {
      llvm::raw_string_ostream stream(first);
      llvm::DiagnosticPrinterRawOStream printer(stream);
      diagnostic.print(printer);
    }
    return true;
  }
};

} // namespace

std::string runBackEnd(llvm::Module& module, const clang::TargetOptions& target) {
  const auto machine = machineFor(module.getTargetTriple(), target);
  for (llvm::Function& function : module)
    hideShiftCounts(function);
  for (llvm::GlobalVariable& variable : module.globals())
    keepAtModuleScope(variable);
  auto keeper = std::make_unique<ErrorKeeper>();
  const std::string& error = keeper->first;
  module.getContext().setDiagnosticHandler(std::move(keeper));
  // Left to itself, LLVM ends the process on a fatal error.
  const llvm::ScopedFatalErrorHandler fatalErrors(giveUp);

  llvm::SmallString<0> ptx;
  llvm::raw_svector_ostream stream(ptx);
  llvm::legacy::PassManager passes;
  machine->addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::AssemblyFile);
  passes.run(module);
  if (!error.empty())
    giveUp(nullptr, error.c_str(), false);
  return std::string(ptx);
}

} // namespace cureduce
