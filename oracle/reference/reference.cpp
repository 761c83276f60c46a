#include "oracle/reference/reference.h"

#include "oracle/emulator/emulator.h"
#include "oracle/reference/checks/checks.h"
#include "oracle/reference/codegen.h"
#include "support/error.h"

namespace cureduce {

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

} // namespace cureduce
