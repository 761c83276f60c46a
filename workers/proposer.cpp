#include "workers/proposer.h"

#include "frontend/tokens.h"
#include "kernel/values/binding.h"
#include "oracle/reference/observe/observe.h"
#include "oracle/reference/reference.h"
#include "transforms/repairs/repairs.h"
#include "transforms/syntax/syntax.h"
#include "transforms/transform.h"
#include "workers/case_identity.h"

#include <llvm/Support/xxhash.h>

namespace cureduce {
namespace {

std::span<const Range> tokensIn(const std::vector<Range>& tokens, Range range) {
  return {std::ranges::lower_bound(tokens, range.begin, {}, &Range::begin),
          std::ranges::lower_bound(tokens, range.end, {}, &Range::begin)};
}

/// The identity of what an edit changes besides the source.
std::string settingsOf(const Edit& edit) {
  Case changes{.kernel = edit.kernel.value_or(""), .launch = edit.launch.value_or(Launch{})};
  changes.compile.flags = edit.droppedFlags;
  for (const auto* values : {&edit.arguments, &edit.globals})
    for (const auto& [name, value] : *values)
      changes.arguments[name] = value.value_or(Value{});
  return changes == Case{} ? "" : identityOf(changes);
}

/// Where the source's types start.
std::set<std::uint32_t> typesIn(const transforms::Syntax& syntax) {
  std::set<std::uint32_t> starts;
  for (const clang::TypeLoc type : syntax.types())
    starts.insert(syntax.rangeOf(type.getSourceRange()).value_or(Range{}).begin);
  return starts;
}

/// An edit's site outlasts other edits, so it leaves out types, whose spelling often changes.
Proposal proposalOf(TransformId transform, Edit edit, const Source& source,
                    const std::vector<Range>& tokens, const std::set<std::uint32_t>& types) {
  std::int32_t gain = 0;
  std::string site =
      fmt::format("{} {}", transform, edit.replacements.empty() ? settingsOf(edit) : "");
  const auto count = [&](Range range) {
    const std::span<const Range> inside = tokensIn(tokens, range);
    const auto named =
        std::ranges::find_if(inside, [&](Range token) { return !types.contains(token.begin); });
    site += named == inside.end() ? "" : source.slice(*named);
    return static_cast<std::int32_t>(inside.size());
  };

  for (const auto& [range, pieces] : edit.replacements) {
    const Place place = source.placeOf(range.begin);
    site += fmt::format("@{}:{}", place.file, place.line);
    gain += count(range);
    for (const Piece& piece : pieces) {
      if (const auto* text = std::get_if<std::string>(&piece)) {
        site += *text;
        gain -= static_cast<std::int32_t>(tokensOf(*text).size());
      } else {
        gain -= count(std::get<Range>(piece));
      }
    }
  }
  return {transform, std::move(edit), gain, llvm::xxh3_64bits(site)};
}

} // namespace

struct Proposer::ParsedCase {
  ParsedCase(Frontend& frontend, Case parsed)
      : kernelCase(std::move(parsed)), unit(frontend.parse(kernelCase)),
        syntax(unit, kernelCase.source) {}

  Case kernelCase;
  Unit unit;
  transforms::Syntax syntax;
  std::optional<Observations> observations;
  std::optional<std::vector<Finding>> findings;
};

Proposer::Proposer(Frontend& frontend) : frontend_(frontend) {}

Proposer::~Proposer() = default;

std::vector<Proposal> Proposer::propose(const ProposalQuery& query) {
  const Case& kernelCase = query.kernelCase;
  if (!parsed_ || parsed_->kernelCase != kernelCase)
    parsed_ = std::make_unique<ParsedCase>(frontend_, kernelCase);
  if (query.observed && !parsed_->observations)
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
  const transforms::Subject subject{parsed_->kernelCase, parsed_->unit.signature(), parsed_->syntax,
                                    parsed_->observations ? *parsed_->observations : noObservations,
                                    parsed_->findings ? *parsed_->findings : noFindings};
  const std::set<std::uint32_t> types = typesIn(parsed_->syntax);
  std::vector<Proposal> proposals;
  for (const TransformId id : query.transforms)
    for (Edit& edit : transforms::allTransforms().at(id).propose(subject))
      proposals.push_back(
          proposalOf(id, std::move(edit), kernelCase.source, parsed_->syntax.tokens(), types));
  return proposals;
}

std::vector<Repair> proposeRepairs(Frontend& frontend, const Case& kernelCase,
                                   const std::vector<Finding>& findings) {
  const Unit unit = frontend.parse(kernelCase);
  const transforms::Syntax syntax(unit, kernelCase.source);
  return transforms::repairs::repairsOf({kernelCase, unit.signature(), syntax, {}, findings},
                                        findings.at(0));
}

} // namespace cureduce
