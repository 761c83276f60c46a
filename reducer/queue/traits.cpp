#include "reducer/queue/traits.h"

#include "frontend/normal_form.h"
#include "workers/case_identity.h"

#include <llvm/ADT/STLExtras.h>

namespace cureduce {
namespace {

using Words = std::set<std::string>;

std::map<std::string, Value> byPosition(const std::map<std::string, Value>& values,
                                        const std::vector<Variable>& variables) {
  std::map<std::string, Value> numbered;
  for (const auto [position, variable] : llvm::enumerate(variables))
    if (const auto value = values.find(variable.name); value != values.end())
      numbered.emplace(std::to_string(position), value->second);
  return numbered;
}

std::string listOf(const Words& words, std::string_view separator = ", ") {
  return words.empty() ? std::string(emptyTrait) : fmt::to_string(fmt::join(words, separator));
}

/// The operators, built-in functions, keywords and narrow or floating types of a result. Reductions
/// of one bug end with other names, numbers and orders, and carry their values in other full-width
/// integers, but seldom with other operations.
Words operationsIn(const std::string& normalForm) {
  Words operations;
  for (const llvm::StringRef token : llvm::split(normalForm, '\n'))
    if (!token.empty() && token.front() != ownNameMark && token.front() != '%' &&
        !llvm::isDigit(token.front()) &&
        !llvm::is_contained({"(", ")", "{", "}", ",", ";", "=", "__global__", "void", "int", "long",
                             "signed", "unsigned"},
                            token))
      operations.insert(token.str());
  return operations;
}

std::string symptomOf(const Assessment& assessment) {
  if (!assessment.failure)
    return assessment.compilation.crash;
  const Failure& failure = *assessment.failure;
  return failure.fault.empty() ? std::string(nameOf(failure.symptom)) : failure.fault;
}

} // namespace

std::string programOf(Case kernelCase, const Signature& signature, const std::string& normalForm) {
  kernelCase.source = {};
  kernelCase.kernel = normalForm;
  kernelCase.arguments = byPosition(kernelCase.arguments, signature.parameters);
  kernelCase.globals = byPosition(kernelCase.globals, signature.globals);
  kernelCase.oracle.expected.clear();
  return identityOf(kernelCase);
}

std::vector<Trait> traitsOf(const Assessment& assessment, const Measurements& measurements,
                            const std::string& normalForm) {
  Words twins;
  for (const Twin& twin : measurements.twins)
    twins.insert(twin.kind);
  Words flags;
  for (const FlagTrial& trial : measurements.flags)
    if (trial.outcome == BuildOutcome::Passes)
      flags.insert(trial.flag);
  Words toolkits;
  for (const ToolkitTrial& trial : measurements.toolkits)
    if (trial.outcome == BuildOutcome::Passes)
      toolkits.insert(trial.version);
  const CodeDifference& code =
      assessment.stage == Stage::Ptxas && !measurements.sass.failing.empty() ? measurements.sass
                                                                             : measurements.ptx;

  std::vector<Trait> traits{
      {"stage", std::string(nameOf(assessment.stage.value_or(Stage::Unknown)))},
      {"symptom", symptomOf(assessment)},
      {"architecture", assessment.build.compile.arch},
      {std::string(operationsTrait), listOf(operationsIn(normalForm), " ")},
      {std::string(twinsTrait), listOf(twins)},
      {"cured by flags", listOf(flags)},
      {std::string(instructionsTrait), listOf(code.onlyFailing)}};
  if (!toolkits.empty())
    traits.push_back({"cured by toolkits", listOf(toolkits)});
  return traits;
}

} // namespace cureduce
