#include "reducer/explain/insight.h"

#include "kernel/case_file/case_file.h"
#include "kernel/values/binding.h"
#include "kernel/values/element_text.h"
#include "reducer/explain/wrong_map.h"
#include "support/spelling.h"
#include "toolkit/flags.h"

#include <cmath>

namespace cureduce {
namespace {

/// A relative difference that no rounding of one step explains.
constexpr double grossError = 0.01;

std::uint64_t countOf(const Inputs& inputs, std::uint32_t buffer) {
  return inputs.buffers[buffer].size / inputs.types[inputs.buffers[buffer].type].size;
}

ElementId elementNamed(const Inputs& inputs, llvm::StringRef text) {
  const auto [name, rest] = text.trim().rsplit('[');
  const auto buffer = std::ranges::find(inputs.buffers, name.trim().str(), &Region::name);
  if (buffer == inputs.buffers.end()) {
    std::vector<std::string> names;
    std::ranges::transform(inputs.buffers, std::back_inserter(names), &Region::name);
    fail(ExitStatus::BadInput, "--element: the case has no buffer '{}'{}", name.str(),
         suggestionFor(name.trim().str(), names));
  }
  ElementId element{std::uint32_t(buffer - inputs.buffers.begin())};
  const std::uint64_t count = countOf(inputs, element.buffer);
  if ((isArray(*buffer) &&
       (!rest.ends_with("]") || rest.drop_back().trim().getAsInteger(10, element.index))) ||
      element.index >= count)
    fail(ExitStatus::BadInput, "--element: write {}[N], with N below {}", buffer->name, count);
  return element;
}

std::optional<ElementId> elementOf(const Inputs& inputs, const Mismatch& mismatch) {
  const auto buffer = std::ranges::find(inputs.buffers, mismatch.element.buffer, &Region::name);
  if (buffer == inputs.buffers.end())
    return std::nullopt;
  return ElementId{std::uint32_t(buffer - inputs.buffers.begin()), mismatch.index};
}

/// The indices of the elements that hold a NaN or an infinity.
std::vector<std::uint64_t> nonFiniteIn(const Inputs& inputs, TypeId type, const Blob& content) {
  std::vector<Scalar> floats = scalarsOf(inputs.types, type);
  std::erase_if(floats, [](const Scalar& scalar) { return !scalar.isFloating(); });
  std::vector<std::uint64_t> indices;
  const std::uint64_t stride = inputs.types[type].size;
  for (const auto& [begin, end] : alignedTo(content.used(), stride, content.size()))
    for (std::uint64_t at = begin; !floats.empty() && at < end; at += stride)
      if (llvm::any_of(floats, [&](const Scalar& scalar) {
            return !std::isfinite(
                doubleOf(scalar, load(scalar, std::span(content.bytes()).subspan(at))));
          }))
        indices.push_back(at / stride);
  return indices;
}

/// Those of the first buffer that has new ones.
std::pair<std::uint32_t, std::vector<std::uint64_t>> newNonFiniteIn(const Analysis& analysis) {
  for (const auto [index, buffer, result] :
       llvm::enumerate(llvm::ArrayRef(analysis.inputs.buffers)
                           .take_front(analysis.outcome.execution.buffers.size()),
                       analysis.outcome.execution.buffers))
    if (result != buffer.content)
      if (auto found = nonFiniteIn(analysis.inputs, buffer.type, result); !found.empty())
        return {index, std::move(found)};
  return {};
}

const std::optional<Mismatch>& mismatchOf(const Assessment& assessment) {
  return assessment.failure ? assessment.failure->mismatch : assessment.excused;
}

bool isNear(double one, double other) {
  const bool areWhole = one == std::trunc(one) && other == std::trunc(other);
  return one == other || (std::isnan(one) && std::isnan(other)) ||
         (!areWhole && std::isfinite(one - other) &&
          std::abs(one - other) <= grossError * std::abs(one));
}

/// An optimiser drops values and moves them between lines. So a line counts only where each side
/// has a result that the other lacks on all lines. Where there is none, a choice has gone the other
/// way.
std::optional<std::pair<std::size_t, std::string>> partingBetween(const Derivation& reference,
                                                                  const Derivation& device) {
  const auto lacks = [](const Derivation& derivation, double number) {
    return llvm::none_of(derivation.steps, [&](const DerivationStep& step) {
      return llvm::any_of(step.numbers, std::bind_front(isNear, number));
    });
  };
  if (reference.value == device.value || reference.steps.empty())
    return std::nullopt;
  std::size_t last = 0;
  std::optional<std::size_t> lastChoice;
  for (const auto [index, step] : llvm::enumerate(reference.steps)) {
    if (step.role != DerivationStep::Role::Value || step.numbers.empty())
      continue;
    last = index;
    if (!step.choice.empty() && lacks(device, step.numbers.back()))
      lastChoice = index;
    for (const DerivationStep& other : device.steps)
      if (other.location.line == step.location.line && other.role == step.role &&
          !other.numbers.empty() &&
          (!lastChoice || reference.steps[*lastChoice].numbers.back() != step.numbers.back()) &&
          lacks(device, step.numbers.back()) && lacks(reference, other.numbers.back()))
        return {{index, other.value}};
  }
  return {{lastChoice.value_or(last),
           lastChoice.value_or(last) == last ? device.value : "another choice"}};
}

class Explainer {
public:
  Explainer(Workers& workers, const OracleContext& context, const Case& kernelCase)
      : workers_(workers), context_(context), case_(kernelCase) {}

  Answer<Derivation> derive(ElementId element, std::optional<Module> module = std::nullopt) const {
    return workers_.derive(
        {context_.toolkit, case_, element, std::move(module), context_.maxSteps});
  }

  std::optional<std::pair<std::size_t, std::string>> parting(const Derivation& reference,
                                                             Build build) const {
    if (case_.compile.isPtx())
      return std::nullopt;
    addFlags(build.compile, {"-lineinfo"});
    const Compilation compilation =
        Trial(workers_, case_, std::nullopt).compile(build, Device::Emulator);
    if (compilation.status != Compilation::Status::Compiled)
      return std::nullopt;
    const Answer<Derivation> device = derive(reference.element, compilation.module);
    return device ? partingBetween(reference, *device) : std::nullopt;
  }

  std::optional<Derivation> neighbourOf(ElementId element, std::span<const std::uint64_t> wrong,
                                        std::uint64_t count) const {
    for (std::uint64_t distance = 1; distance < count; ++distance)
      for (const std::uint64_t index : {element.index - distance, element.index + distance})
        if (index < count && !std::ranges::binary_search(wrong, index)) {
          Answer<Derivation> derivation = derive({element.buffer, index});
          return derivation && derivation->writer ? std::optional(std::move(*derivation))
                                                  : std::nullopt;
        }
    return std::nullopt;
  }

private:
  Workers& workers_;
  const OracleContext& context_;
  const Case& case_;
};

ElementId firstWorthExplaining(const Assessment& assessment) {
  const Inputs& inputs = assessment.analysis.inputs;
  if (assessment.wrongAnswer)
    return {assessment.wrongAnswer->buffer, assessment.wrongAnswer->first.index};
  if (assessment.failure && assessment.failure->mismatch)
    if (const std::optional<ElementId> element = elementOf(inputs, *assessment.failure->mismatch))
      return *element;
  if (const auto [buffer, indices] = newNonFiniteIn(assessment.analysis); !indices.empty())
    return {buffer, indices.front()};
  if (const auto element =
          assessment.excused ? elementOf(inputs, *assessment.excused) : std::nullopt)
    return *element;
  fail(ExitStatus::Negative,
       "the verdict is {}, and no element is known to be wrong, NaN or infinite; name one with "
       "--element",
       nameOf(assessment.verdict));
}

} // namespace

Insight patternOf(Workers& workers, const LoadedCase& loaded, const Assessment& assessment) {
  const Inputs& inputs = assessment.analysis.inputs;
  Insight insight{inputs};
  const std::optional<WrongAnswer>& wrong = assessment.wrongAnswer;
  if (!wrong)
    return insight;
  const Region& buffer = inputs.buffers[wrong->buffer];
  const std::uint64_t compared = wrong->expected.size() / inputs.types[buffer.type].size;
  const Answer<Pattern> pattern =
      workers.patternOf({loaded.context.toolkit, loaded.kernelCase, wrong->buffer, wrong->indices,
                         compared, loaded.context.maxSteps});
  std::uint64_t rowLength = wrong->rowLength;
  if (rowLength == 0 && loaded.userSource)
    rowLength = compared / CaseFile(loaded.caseFile).rowsOf(buffer.name);
  if (pattern) {
    insight.pattern = (*pattern).sentences;
    rowLength = rowLength > 1 && rowLength < compared ? rowLength : (*pattern).rowLength;
  }
  insight.map = mapOf(buffer.name, wrong->indices, compared, rowLength);
  return insight;
}

Insight insightInto(Workers& workers, const LoadedCase& loaded,
                    const std::optional<std::string>& element) {
  const Case& kernelCase = loaded.kernelCase;
  const Explainer explainer(workers, loaded.context, kernelCase);
  std::optional<Derivation> named;
  if (element) {
    const Inputs inputs = bind(kernelCase, workers.signatureOf(kernelCase));
    named = explainer.derive(elementNamed(inputs, *element)).orFail();
    if (!named->ranWhole)
      return {inputs, std::move(*named)};
  }
  const Assessment assessment = assessAlone(loaded.context, kernelCase);
  Insight insight = patternOf(workers, loaded, assessment);
  insight.derivation =
      named ? std::move(*named) : explainer.derive(firstWorthExplaining(assessment)).orFail();
  const Inputs& inputs = insight.inputs;
  const ElementId own = insight.derivation.element;
  const TypeId type = inputs.buffers[own.buffer].type;
  if (const std::optional<WrongAnswer>& wrong = assessment.wrongAnswer;
      wrong && wrong->buffer == own.buffer &&
      std::ranges::binary_search(wrong->indices, own.index)) {
    insight.expected = textOfElement(inputs.types, type, wrong->expected.bytes(), own.index);
    insight.neighbour = explainer.neighbourOf(own, wrong->indices,
                                              wrong->expected.size() / inputs.types[type].size);
  } else if (!insight.derivation.nonFinite.empty()) {
    insight.neighbour = explainer.neighbourOf(
        own,
        nonFiniteIn(inputs, type, assessment.analysis.outcome.execution.buffers.at(own.buffer)),
        countOf(inputs, own.buffer));
  }
  if (const std::optional<Mismatch>& mismatch = mismatchOf(assessment)) {
    if (elementOf(inputs, *mismatch) == own)
      insight.onDevice = mismatch->actual;
    if (assessment.failure || !mismatch->error || mismatch->error->relative > grossError)
      insight.parting = explainer.parting(insight.derivation, assessment.build);
  }
  return insight;
}

std::optional<Location> partingOf(Workers& workers, const OracleContext& context,
                                  const Case& kernelCase, const Assessment& assessment) {
  const std::optional<Mismatch>& mismatch = mismatchOf(assessment);
  const auto element = mismatch ? elementOf(assessment.analysis.inputs, *mismatch) : std::nullopt;
  if (!element || kernelCase.compile.isPtx() || assessment.stage == Stage::Ptxas)
    return std::nullopt;
  const Explainer explainer(workers, context, kernelCase);
  const Answer<Derivation> reference = explainer.derive(*element);
  const auto parting = reference ? explainer.parting(*reference, assessment.build) : std::nullopt;
  return parting ? std::optional((*reference).steps[parting->first].location) : std::nullopt;
}

void noteFloats(Workers& workers, const LoadedCase& loaded, Assessment& assessment) {
  const Inputs& inputs = assessment.analysis.inputs;
  if (const auto [buffer, indices] = newNonFiniteIn(assessment.analysis);
      !indices.empty() &&
      llvm::all_of(llvm::concat<const Region>(inputs.parameters, inputs.buffers, inputs.globals),
                   [&](const Region& region) {
                     return nonFiniteIn(inputs, region.type, region.content).empty();
                   }))
    assessment.notes.push_back(fmt::format("finite inputs give NaN or infinity, in {0}[{1}] and "
                                           "{2} more; `cureduce explain` shows where "
                                           "they arise",
                                           inputs.buffers[buffer].name, indices.front(),
                                           indices.size() - 1));

  const std::vector<std::string>& flags = assessment.build.compile.flags;
  const auto flag =
      llvm::find_if(flags, [](const std::string& one) { return usesFastMath({one}); });
  const std::optional<Mismatch>& excused = assessment.excused;
  const auto numberIn = [](const std::string& text) { return std::strtod(text.c_str(), nullptr); };
  if (assessment.verdict != Verdict::Rounding || flag == flags.end() ||
      isNear(numberIn(excused->expected), numberIn(excused->actual)))
    return;
  assessment.reason =
      fmt::format("{} turns {} from {} into {}", *flag, elementNameOf(*excused), excused->expected,
                  std::isnan(numberIn(excused->actual)) ? "NaN" : excused->actual);
  if (const std::optional<Location> location =
          partingOf(workers, loaded.context, loaded.kernelCase, assessment)) {
    const Place place = loaded.kernelCase.source.placeOf(*location);
    assessment.reason += fmt::format(", at {}:{}", place.file, place.line);
  }
}

} // namespace cureduce
