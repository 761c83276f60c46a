#include "frontend/normal_form.h"
#include "frontend/parse/budget.h"
#include "frontend/step_zero/confinement.h"
#include "frontend/step_zero/step_zero.h"
#include "frontend/tokens.h"
#include "kernel/values/binding.h"
#include "oracle/reference/observe/observe.h"
#include "oracle/reference/reference.h"
#include "transforms/repairs/repairs.h"
#include "transforms/syntax/syntax.h"
#include "workers/language.h"

#include <list>

namespace cureduce {
namespace {

/// Where the source's types start.
std::set<std::uint32_t> typesIn(const transforms::Syntax& syntax) {
  std::set<std::uint32_t> starts;
  for (const clang::TypeLoc type : syntax.types())
    starts.insert(syntax.rangeOf(type.getSourceRange()).value_or(Range{}).begin);
  return starts;
}

/// Leaves what the reference's code depends on: where the pointers lead.
void clearData(Value& value) {
  if (auto* fields = std::get_if<Fields>(&value.form)) {
    for (NamedValue& member : fields->members)
      clearData(member.value);
  } else if (auto* elements = std::get_if<Elements>(&value.form)) {
    elements->raw = {};
    llvm::for_each(elements->items, clearData);
  } else if (!std::holds_alternative<Within>(value.form)) {
    value = {};
  }
}

class CudaLanguage : public Language {
public:
  explicit CudaLanguage(const Toolkit& toolkit) : frontend_(toolkit) {}

  Case stepZero(PrepareRequest request) override {
    if (!request.confinedTo.empty())
      return confinedStepZero(frontend_, request.sourcePath, std::move(request.outline),
                              request.confinedTo);
    return cureduce::stepZero(frontend_, request.sourcePath, std::move(request.outline));
  }

  Signature signatureOf(const Case& kernelCase) override {
    return frontend_.parse(kernelCase).signature();
  }

  std::string normalFormOf(const Case& kernelCase) override {
    return cureduce::normalFormOf(frontend_, kernelCase);
  }

  Analysis analyse(const AnalyseRequest& request) override {
    const Case& kernelCase = request.kernelCase;
    if (!request.options) {
      const Unit unit = frontend_.parse(kernelCase);
      return {unit.signature(), unit.warnings(), bind(kernelCase, unit.signature())};
    }
    const Reference& reference = referenceFor(kernelCase);
    Analysis analysis{reference.signature(), reference.warnings(),
                      bind(kernelCase, reference.signature())};
    analysis.outcome = reference.run(analysis.inputs, *request.options);
    return analysis;
  }

  Module plainModuleOf(const Case& kernelCase) override {
    return cureduce::plainModuleOf(frontend_, kernelCase);
  }

  std::vector<Proposal> propose(const ProposalQuery& query) override {
    const Case& kernelCase = query.kernelCase;
    if (!parsed_ || parsed_->kernelCase != kernelCase)
      parsed_ = std::make_unique<ParsedCase>(frontend_, kernelCase);
    if (query.observed &&
        (std::exchange(parsed_->wrongElement, query.wrongElement) != query.wrongElement ||
         !parsed_->observations))
      parsed_->observations =
          observe(frontend_, kernelCase, parsed_->unit, query.wrongElement, query.maxSteps);
    if (query.hasFindings && !parsed_->findings) {
      const Reference reference(frontend_, kernelCase);
      const emulator::Outcome outcome =
          reference.run(bind(kernelCase, reference.signature()), {.maxSteps = query.maxSteps});
      // What repairs a fault also removes a blind spot of its kind.
      llvm::append_range(parsed_->findings.emplace(outcome.findings), outcome.blindSpots);
    }

    const Observations noObservations;
    const std::vector<Finding> noFindings;
    const transforms::Subject subject{
        {parsed_->kernelCase, parsed_->unit.signature(),
         parsed_->observations ? *parsed_->observations : noObservations},
        parsed_->syntax,
        parsed_->findings ? *parsed_->findings : noFindings};
    const std::set<std::uint32_t> types = typesIn(parsed_->syntax);
    const std::vector<Range> tokens = countedTokensOf(kernelCase.source.text);
    std::vector<Proposal> proposals;
    for (const TransformId id : query.transforms)
      for (Edit& edit : transforms::allTransforms().at(id).propose(subject))
        proposals.push_back(proposalOf(id, std::move(edit), kernelCase.source, tokens, types));
    return proposals;
  }

  std::vector<Repair> repairsOf(const RepairRequest& request) override {
    const Unit unit = frontend_.parse(request.kernelCase);
    const transforms::Syntax syntax(unit, request.kernelCase.source);
    return transforms::repairs::repairsOf(
        {{request.kernelCase, unit.signature(), {}}, syntax, request.findings},
        request.findings.at(0));
  }

private:
  /// A candidate that fails comes back at once, to be run in another order, and a program launches
  /// a few kernels in turn.
  const Reference& referenceFor(const Case& kernelCase) {
    constexpr std::size_t mostKept = 8;
    Case shape = kernelCase;
    shape.oracle.expected.clear();
    for (auto* values : {&shape.arguments, &shape.globals})
      llvm::for_each(llvm::make_second_range(*values), clearData);
    const auto known = std::ranges::find(references_, shape, &std::pair<Case, Reference>::first);
    if (known != references_.end())
      return known->second;
    if (references_.size() == mostKept)
      references_.pop_back();
    frontend::runWithinBudget(
        [&] { references_.emplace_front(std::move(shape), Reference(frontend_, kernelCase)); });
    return references_.front().second;
  }

  struct ParsedCase {
    ParsedCase(Frontend& frontend, Case parsed)
        : kernelCase(std::move(parsed)), unit(frontend.parse(kernelCase)),
          syntax(unit, kernelCase.source) {}

    Case kernelCase;
    Unit unit;
    transforms::Syntax syntax;
    std::optional<WrongElement> wrongElement;
    std::optional<Observations> observations;
    std::optional<std::vector<Finding>> findings;
  };

  Frontend frontend_;
  std::unique_ptr<ParsedCase> parsed_;
  std::list<std::pair<Case, Reference>> references_;
};

} // namespace

std::unique_ptr<Language> cudaLanguage(const Toolkit& toolkit) {
  return std::make_unique<CudaLanguage>(toolkit);
}

} // namespace cureduce
