#include "oracle/evidence/answer.h"

#include "oracle/evidence/answer_command.h"
#include "oracle/evidence/comparison.h"

#include <cmath>
#include <fmt/format.h>

namespace cureduce {
namespace {

struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

/// Those of `torch.testing.assert_close`.
Tolerance customaryFor(const Scalar& scalar) {
  return scalar.kind == Type::Kind::Half       ? Tolerance{1e-5, 1e-3}
         : scalar.kind == Type::Kind::BFloat16 ? Tolerance{1e-5, 1.6e-2}
         : scalar.size == sizeof(float)        ? Tolerance{1e-5, 1.3e-6}
                                               : Tolerance{1e-7, 1e-7};
}

class AnswerWalk {
public:
  AnswerWalk(const Trial& trial, std::uint32_t buffer, AnswerComparison& result)
      : oracle_(trial.kernelCase().oracle), inputs_(trial.analysis().inputs),
        reference_(trial.reference()), buffer_(buffer), result_(result) {}

  void run(const AnswerFile& answer) {
    const TypeId type = inputs_.buffers[buffer_].type;
    const std::uint64_t stride = inputs_.types[type].size;
    const std::vector<Scalar> scalars = scalarsOf(inputs_.types, type);
    for (std::uint64_t at = 0, next = 0; at + stride <= answer.content.size(); at += stride)
      for (Scalar scalar : scalars) {
        scalar.offset += at;
        // The user cannot know a pointer's bits.
        if (scalar.kind == Type::Kind::Pointer || scalar.offset < next)
          continue;
        const emulator::Bound* bound = boundAt(reference_.bounds[buffer_], scalar.offset);
        if (bound != nullptr && !scalar.isFloating()) {
          scalar = scalarOf(*bound);
          next = scalar.offset + scalar.size;
        }
        if (isWrong(scalar, bound, answer.content))
          count(scalar, at / stride, answer);
      }
  }

private:
  bool isGiven() const { return oracle_.absoluteTolerance || oracle_.relativeTolerance; }
  Tolerance toleranceFor(const Scalar& scalar) const {
    return !scalar.isFloating() ? Tolerance{}
           : isGiven()          ? Tolerance{oracle_.absoluteTolerance.value_or(0),
                                            oracle_.relativeTolerance.value_or(0)}
                                : customaryFor(scalar);
  }
  Bits computed(const Scalar& scalar) const {
    return load(scalar, reference_.execution.buffers[buffer_].bytes());
  }

  bool isWrong(const Scalar& scalar, const emulator::Bound* bound, const Blob& answer) {
    const Bits wanted = load(scalar, answer.bytes());
    if (wanted == computed(scalar))
      return false;
    const std::uint8_t marks =
        marksOn(reference_.marks[buffer_].bytes(), scalar.offset, scalar.size);
    const double expected = doubleOf(scalar, wanted);
    const auto [absolute, relative] = toleranceFor(scalar);
    const auto isNear = [&](double low, double high) {
      const double tolerance =
          absolute + (std::isfinite(expected) ? relative * std::abs(expected) : 0);
      return scalar.isFloating() &&
             ((expected >= low - tolerance && expected <= high + tolerance) ||
              (std::isnan(expected) && std::isnan(low)));
    };
    if (const double own = doubleOf(scalar, computed(scalar)); isNear(own, own))
      return false;
    // A tolerance of the user's takes the place of the bounds.
    if (marks == 0 || (marks == emulator::Inexact && isGiven()))
      return true;
    const bool isBounded = marks == emulator::Inexact && bound != nullptr;
    if (isBounded &&
        !isNear(valueOf(bound->format, bound->low), valueOf(bound->format, bound->high)))
      return true;
    result_.open += !isBounded || bound->isWide();
    return false;
  }

  void count(const Scalar& scalar, std::uint64_t index, const AnswerFile& answer) {
    const Region& region = inputs_.buffers[buffer_];
    if (const auto [absolute, relative] = toleranceFor(scalar); !result_.wrong)
      result_.wrong = {.first = {.element = {region.name, scalar.offset, scalar.size},
                                 .index = index,
                                 .member = scalar.path,
                                 .expected = textOf(scalar, load(scalar, answer.content.bytes())),
                                 .actual = textOf(scalar, computed(scalar)),
                                 .hasIndex = isArray(region)},
                       .buffer = buffer_,
                       .expected = answer.content,
                       .rowLength = answer.rowLength,
                       .absoluteTolerance = absolute,
                       .relativeTolerance = relative,
                       .isToleranceGiven = isGiven()};
    WrongAnswer& wrong = *result_.wrong;
    ++wrong.first.count;
    wrong.hasUntouched |= computed(scalar) == load(scalar, region.content.bytes());
    if (wrong.buffer == buffer_ && (wrong.indices.empty() || wrong.indices.back() != index))
      wrong.indices.push_back(index);
  }

  const Oracle& oracle_;
  const Inputs& inputs_;
  const emulator::Outcome& reference_;
  const std::uint32_t buffer_;
  AnswerComparison& result_;
};

} // namespace

Answer<AnswerComparison> compareWithAnswer(const Trial& trial) {
  const Oracle& oracle = trial.kernelCase().oracle;
  const Inputs& inputs = trial.analysis().inputs;
  Answer<AnswerFiles> answers =
      oracle.expectedCommand.empty() ? AnswerFiles{} : runAnswerCommand(oracle, inputs);
  if (!answers)
    return answers.why();
  for (const auto& [name, content] : oracle.expected)
    (*answers)[name] = {content};
  AnswerComparison result;
  for (const auto [index, buffer] : llvm::enumerate(inputs.buffers))
    if (const auto given = answers->find(buffer.name);
        given != answers->end() &&
        given->second.content.size() <= trial.reference().execution.buffers[index].size()) {
      if (Blob& answer = given->second.content; trial.isPartial())
        answer = patched(trial.reference().execution.buffers[index].slice(0, answer.size()),
                         answer.size(), answer, ownWritesIn(*trial.reference().footprints[index]));
      AnswerWalk(trial, index, result).run(given->second);
    }
  return result;
}

std::string describe(const WrongAnswer& wrong) {
  if (wrong.absoluteTolerance == 0 && wrong.relativeTolerance == 0)
    return describe(wrong.first);
  return fmt::format("{}, beyond {} tolerance of {:g} plus {:g} times the value{}",
                     describe(wrong.first), wrong.isToleranceGiven ? "the case's" : "the usual",
                     wrong.absoluteTolerance, wrong.relativeTolerance,
                     wrong.isToleranceGiven ? "" : ", and beyond what rounding allows");
}

} // namespace cureduce
