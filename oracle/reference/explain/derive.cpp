// Folds a slice into one step for each line.

#include "kernel/values/element_text.h"
#include "oracle/reference/explain/explain.h"
#include "oracle/reference/explain/slice.h"
#include "oracle/reference/explain/writers.h"
#include "support/error.h"

#include <fmt/ranges.h>
#include <set>

namespace cureduce::explaining {
namespace {

constexpr std::size_t mostNumbers = 512;

Scalar scalarNamed(llvm::StringRef type, unsigned bits) {
  using enum Type::Kind;
  const Type::Kind kind = type.starts_with("f16")               ? Half
                          : type.starts_with("bf16")            ? BFloat16
                          : type.starts_with("f") && bits >= 32 ? Float
                          : type.starts_with("u")               ? Unsigned
                                                                : Signed;
  bits = kind == Half || kind == BFloat16 ? 16 : type == "f32" ? 32 : bits;
  return {.kind = kind, .size = bits / 8, .width = bits};
}

std::string_view ptxTypeOf(const Type& type) {
  using enum Type::Kind;
  return type.kind == Float      ? (type.size == 8 ? "f64" : "f32")
         : type.kind == Half     ? "f16"
         : type.kind == BFloat16 ? "bf16"
         : type.kind == Signed   ? "s32"
                                 : "";
}

class Folder {
public:
  Folder(const TracedRun& run, const Graph& graph, Slice slice)
      : run_(run), graph_(graph), slice_(std::move(slice)), order_(slice_.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::sort(order_, {}, [&](std::uint32_t index) {
      return std::pair(slice_[index].place.node, ~index);
    });
    // A store has the value of its source.
    for (const std::uint32_t index : order_)
      if (SlicedResult& result = slice_[index];
          !result.bits && !result.sources.empty() && instructionOf(result).results.empty() &&
          instructionOf(result).kind == MarkedInstruction::Kind::Moves)
        result.bits = slice_[result.sources.back()].bits;
  }

  void addTo(Derivation& derivation) const {
    std::map<std::uint32_t, std::vector<const SlicedResult*>> byLine;
    std::map<std::uint32_t, const SlicedResult*> passed;
    std::vector<std::uint32_t> lines;
    for (const std::uint32_t index : order_) {
      const SlicedResult& result = slice_[index];
      const std::uint32_t line = locationOf(result).line;
      if (!isStep(result)) {
        if (result.role == DerivationStep::Role::Value && hasNumber(result))
          passed[line] = &result;
        continue;
      }
      if (byLine[line].empty())
        lines.push_back(line);
      byLine[line].push_back(&result);
      derivation.hasMatrices |= llvm::StringRef(instructionOf(result).name).contains("mma");
    }
    for (const std::uint32_t line : lines) {
      DerivationStep& step = derivation.steps.emplace_back(stepOf(byLine[line]));
      // `a ? b : c` is a branch, after which one of two values is handed on.
      if (step.role == DerivationStep::Role::Decision && step.times == 1 && passed.contains(line)) {
        step.role = DerivationStep::Role::Value;
        step.choice = std::exchange(step.value, textOfResult(*passed[line]));
        step.numbers = {numberOf(*passed[line])};
      }
    }
    // A buffer of bytes may hold anything, and the store tells what.
    if (graph_.roots.size() == 1 && hasNumber(slice_.front()) &&
        scalarOf(slice_.front()).isFloating())
      derivation.value = textOfResult(slice_.front());
    for (const auto isWanted : {+[](double number) { return std::isinf(number); },
                                +[](double number) { return std::isnan(number); }})
      if (std::optional<FirstNonFinite> first = firstOf(isWanted))
        derivation.nonFinite.push_back(std::move(*first));
  }

private:
  const MarkedInstruction& instructionOf(const SlicedResult& result) const {
    return run_.code.instructions[graph_.nodes[result.place.node].instruction];
  }
  Location locationOf(const SlicedResult& result) const {
    return graph_.nodes[result.place.node].location;
  }
  bool isStep(const SlicedResult& result) const {
    return instructionOf(result).kind != MarkedInstruction::Kind::Passes &&
           locationOf(result).line != 0;
  }

  Scalar scalarOf(const SlicedResult& result) const {
    const MarkedInstruction& instruction = instructionOf(result);
    return instruction.results.empty() && !result.sources.empty()
               ? scalarOf(slice_[result.sources.back()])
               : scalarNamed(result.type, std::max<unsigned>(instruction.resultBits, 8));
  }
  static Bits bitsIn(const Scalar& scalar, std::uint64_t bits) {
    return bits & ptx::lowBits(scalar.width);
  }
  bool hasNumber(const SlicedResult& result) const {
    return result.bits && instructionOf(result).resultBits > 1;
  }
  double numberOf(const SlicedResult& result) const {
    return hasNumber(result) ? doubleOf(scalarOf(result), bitsIn(scalarOf(result), *result.bits))
                             : 0;
  }
  std::string textOfResult(const SlicedResult& result) const {
    return textOf(scalarOf(result), bitsIn(scalarOf(result), *result.bits));
  }

  /// Compilers turn conditions round, so this says how the two operands really compare.
  std::string textOfComparison(const SlicedResult& result) const {
    const llvm::StringRef name = instructionOf(result).name;
    const Scalar scalar =
        scalarNamed(instructionOf(result).sourceType, name.ends_with("64")   ? 64
                                                      : name.ends_with("16") ? 16
                                                                             : 32);
    const Bits left = bitsIn(scalar, result.compared[0]);
    const Bits right = bitsIn(scalar, result.compared[1]);
    const std::partial_ordering order = doubleOf(scalar, left) <=> doubleOf(scalar, right);
    return fmt::format("{} {} {}", textOf(scalar, left),
                       order < 0    ? "<"
                       : order > 0  ? ">"
                       : order == 0 ? "=="
                                    : "!=",
                       textOf(scalar, right));
  }

  DerivationStep stepOf(const std::vector<const SlicedResult*>& results) const {
    DerivationStep step{locationOf(*results.back()),
                        (*std::ranges::min_element(results, {}, &SlicedResult::role))->role};
    llvm::DenseMap<std::uint32_t, std::set<std::pair<std::uint32_t, unsigned>>> runs;
    std::set<std::uint32_t> threads;
    std::set<ElementId> reads;
    const SlicedResult* shown = nullptr;
    std::vector<const SlicedResult*> comparisons;
    for (const SlicedResult* result : results) {
      const Node& node = graph_.nodes[result->place.node];
      if (result->role != DerivationStep::Role::Decision)
        reads.insert(result->reads.begin(), result->reads.end());
      if (result->role > step.role &&
          instructionOf(*result).kind == MarkedInstruction::Kind::Compares)
        comparisons.push_back(result);
      if (result->role != step.role)
        continue;
      threads.insert(node.firstThread + result->place.lane);
      runs[node.instruction].emplace(result->place.node, result->place.lane);
      step.times = std::max(step.times, runs[node.instruction].size());
      if (hasNumber(*result))
        step.numbers.push_back(numberOf(*result));
      const bool decides = step.role == DerivationStep::Role::Decision &&
                           instructionOf(*result).kind == MarkedInstruction::Kind::Compares;
      // Offsets in bytes are the compiler's own.
      if (decides || (hasNumber(*result) && (shown == nullptr || hasNumber(*shown)) &&
                      (step.role == DerivationStep::Role::Value || scalarOf(*result).size < 8)))
        shown = result;
    }
    if (shown != nullptr)
      step.value = hasNumber(*shown) ? textOfResult(*shown) : textOfComparison(*shown);
    step.numbers.erase(step.numbers.begin(),
                       step.numbers.end() - std::min(step.numbers.size(), mostNumbers));
    // More would be those of a loop, or of a library's function.
    if (comparisons.size() == 1 && step.times == 1)
      step.choice = textOfComparison(*comparisons[0]);
    step.threads = threads.size();
    step.reads = {reads.begin(), reads.end()};
    return step;
  }

  /// The instructions at one place in the source are one operation, such as a call of `expf`.
  void addOperands(const SlicedResult& result, Location place, std::set<std::uint32_t>& seen,
                   std::vector<const SlicedResult*>& operands) const {
    for (const std::uint32_t index : result.sources)
      if (const SlicedResult& source = slice_[index]; !seen.insert(index).second)
        continue;
      else if (isStep(source) && locationOf(source) != place)
        operands.push_back(&source);
      else
        addOperands(source, place, seen, operands);
  }

  /// From the element back, along operands that are such numbers too.
  std::optional<FirstNonFinite> firstOf(bool (*isWanted)(double)) const {
    std::optional<FirstNonFinite> first;
    std::uint32_t firstNode = UINT32_MAX;
    std::set<const SlicedResult*> met;
    for (std::vector<const SlicedResult*> open{&slice_.front()}; !open.empty();) {
      const SlicedResult& result = *open.back();
      open.pop_back();
      if (std::isfinite(numberOf(result)) || !met.insert(&result).second)
        continue;
      std::set<std::uint32_t> seen;
      std::vector<const SlicedResult*> operands;
      addOperands(result, locationOf(result), seen, operands);
      llvm::append_range(open, operands);
      if (!isWanted(numberOf(result)) || result.place.node > firstNode ||
          llvm::any_of(operands,
                       [&](const SlicedResult* operand) { return isWanted(numberOf(*operand)); }))
        continue;
      firstNode = result.place.node;
      first = {locationOf(result), textOfResult(result)};
      for (const SlicedResult* operand : llvm::ArrayRef(operands).take_front(4))
        if (hasNumber(*operand))
          first->operands.push_back(textOfResult(*operand));
    }
    return first;
  }

  const TracedRun& run_;
  const Graph& graph_;
  Slice slice_;
  /// Indices into the slice, by the time of their results.
  std::vector<std::uint32_t> order_;
};

} // namespace
} // namespace cureduce::explaining

namespace cureduce {

Derivation derive(const Module& module, const Inputs& inputs, ElementId element,
                  std::uint64_t maxSteps) try {
  using namespace explaining;
  const auto [writer, isSmall] = findWriter(emulator::Program(module), inputs, element, maxSteps);
  const Region& buffer = inputs.buffers[element.buffer];
  Derivation derivation{.element = element, .ranWhole = isSmall};
  if (!writer) {
    derivation.value =
        textOfElement(inputs.types, buffer.type, buffer.content.bytes(), element.index);
    return derivation;
  }
  const Launch& launch = inputs.launch;
  const std::uint64_t block = writer->thread / launch.block.volume();
  derivation.writer = {placeIn(launch.grid, block),
                       placeIn(launch.block, writer->thread % launch.block.volume())};
  derivation.otherBlocks = writer->earlierBlocks;

  const MarkedCode code = markCode(module);
  const emulator::Program program(code.module);
  TracedRun run{code,
                program,
                inputs,
                {.maxSteps = llvm::SaturatingMultiply(maxSteps, std::uint64_t{4})},
                block};
  if (!isSmall)
    run.options.blocks = {block};
  const Graph graph = graphOf(run, element);
  derivation.value =
      textOfElement(inputs.types, buffer.type, graph.finalContent.bytes(), element.index);
  if (llvm::any_of(graph.roots, [](const Provenance& root) { return root.node != 0; }))
    Folder(run, graph, sliceOf(run, graph, ptxTypeOf(inputs.types[buffer.type]))).addTo(derivation);
  return derivation;
} catch (const ptx::Unreadable& error) {
  fail(ExitStatus::BadInput, "the kernel's PTX is {}", error.what());
}

} // namespace cureduce
