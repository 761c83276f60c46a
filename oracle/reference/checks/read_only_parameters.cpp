// The kernel's parameters through which nothing may be written. A `__grid_constant__` is one object
// for all threads, though the emulator keeps it in each thread's stack. What a `const __restrict__`
// pointer leads to, the compiler reads through the read-only cache.

#include "oracle/reference/checks/checks.h"
#include "oracle/reference/instrument/accesses.h"
#include "oracle/reference/instrument/asm_text.h"
#include "oracle/reference/instrument/labels.h"
#include "oracle/reference/instrument/provenance.h"

namespace cureduce::checks {
namespace {

constexpr std::string_view readOnlyChannel = "read_only";
constexpr Provenance firstParameter = lostProvenance + 1;

using Write = std::pair<llvm::Instruction*, llvm::Value*>;

/// The asm statements that write memory, each with its address.
std::vector<Write> asmWritesOf(llvm::Function& function) {
  std::vector<Write> writes;
  for (const AsmStatement& statement : asmStatementsOf(function))
    for (const AsmInstruction& step : statement.instructions)
      if (step.isAnyOf({"st", "atom", "red"}) && !step.read.empty())
        if (llvm::Value* address = statement.inputOf(step.read.front()))
          writes.emplace_back(&statement.call, address);
  return writes;
}

bool castsConstAway(Path path) {
  const auto* cast = llvm::dyn_cast<clang::ExplicitCastExpr>(path.back());
  if (cast == nullptr)
    return false;
  const clang::QualType from = cast->getSubExprAsWritten()->getType();
  const clang::QualType to = cast->getTypeAsWritten()->getPointeeType();
  return (from->isPointerType() ? from->getPointeeType() : from).isConstQualified() &&
         (to.isNull() ? from->isPointerType() : !to.isConstQualified());
}

/// Without a cast or asm no write can go through one, and to follow them would only cost time.
std::vector<llvm::Argument*> parametersAtRisk(const Instrumenter& instrumenter) {
  std::vector<llvm::Argument*> parameters;
  for (llvm::Argument& parameter : instrumenter.kernel().ir.args()) {
    const clang::VarDecl* variable = instrumenter.parameterIn(parameter);
    if (parameter.hasAttribute(gridConstant) ||
        (variable != nullptr && variable->getType().isRestrictQualified() &&
         variable->getType()->getPointeeType().isConstQualified()))
      parameters.push_back(&parameter);
  }
  if (!parameters.empty() && !anyEvaluated(instrumenter, castsConstAway) &&
      llvm::all_of(instrumenter.functions(),
                   [](const UserFunction& function) { return asmWritesOf(function.ir).empty(); }))
    parameters.clear();
  return parameters;
}

/// The back end crashes where it sees a write to a grid constant.
void hideUses(llvm::Argument& parameter) {
  llvm::IRBuilder<> builder(&entryOf(*parameter.getParent()));
  llvm::Value* copy = emitMarker(builder, {.name = "mark",
                                           .operands = {&parameter, builder.getInt32(0)},
                                           .result = parameter.getType()});
  parameter.replaceUsesWithIf(copy, [&](const llvm::Use& use) { return use.getUser() != copy; });
}

} // namespace

void checkReadOnlyParameters(Instrumenter& instrumenter) {
  const std::vector<llvm::Argument*> parameters = parametersAtRisk(instrumenter);
  if (parameters.empty())
    return;
  std::vector<std::string> messages;
  for (llvm::Argument* parameter : parameters) {
    labelArgument(*parameter, messages.size());
    const std::string name = parameter->getName().str();
    messages.push_back(
        parameter->hasAttribute(gridConstant)
            ? fmt::format("the __grid_constant__ parameter `{}` is written", name)
            : fmt::format("memory is written through `{}`, which is const and __restrict__", name));
  }
  ProvenanceTracker tracker(
      instrumenter.module(),
      {readOnlyChannel, [](llvm::IRBuilderBase& builder, llvm::CallInst& label) {
         return builder.getInt64(firstParameter + numberOf(label));
       }});
  const auto wording = [messages](Values values) {
    return messages.at(values[0] - firstParameter);
  };
  for (llvm::Function& function : instrumenter.module()) {
    std::vector<Write> writes = asmWritesOf(function);
    for (const MemoryAccess& access : accessesWithAtomicsOf(function))
      if (access.writes)
        writes.emplace_back(&access.instruction, access.pointer);
    for (const auto [place, address] : writes) {
      llvm::Value* provenance = tracker.of(*address);
      llvm::IRBuilder<> builder(place);
      instrumenter.reportUnless(*place,
                                builder.CreateICmpULT(provenance, builder.getInt64(firstParameter)),
                                {FindingKind::ConstWrite, wording, {provenance}});
    }
  }
  std::move(tracker).finish();
  for (llvm::Argument* parameter : parameters)
    if (parameter->hasAttribute(gridConstant))
      hideUses(*parameter);
  instrumenter.observe<ProvenanceKeeper>(readOnlyChannel);
}

} // namespace cureduce::checks
