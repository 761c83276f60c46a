// Approximate instructions and calls of the math library: the true results over the intervals of
// the arguments, widened by the error that NVIDIA states.
#include "oracle/emulator/bounds/bounds.h"
#include "oracle/emulator/bounds/floats.h"
#include "oracle/emulator/instructions/math_functions.h"

#include <numbers>

namespace cureduce::emulator {
namespace {

using Shape = MathFunction::Shape;
using Arguments = llvm::ArrayRef<Span>;

constexpr std::size_t mostArguments = 4;
/// The error of the host's own functions, in ulps of a double.
constexpr double hostUlps = 8;

bool isPoint(Span span) {
  return std::isnan(span.low) ||
         (span.low == span.high && std::signbit(span.low) == std::signbit(span.high));
}

/// The least and the greatest result at the ends of the arguments and at zero.
class CornerSearch {
public:
  CornerSearch(const MathFunction& function, Arguments arguments)
      : function_(function), arguments_(arguments) {
    tryFrom(0);
  }

  /// NaN where all results are; nothing where some are.
  std::optional<Span> range() const {
    if (hasNan_)
      return found_ ? std::nullopt : std::optional(Span{NAN, NAN});
    return Span{format_.value(found_->low), format_.value(found_->high)};
  }

private:
  void tryFrom(std::size_t index) {
    if (index == arguments_.size())
      return note(function_.evaluate(corner_.data()));
    const auto tryWith = [&](double value) {
      corner_[index] = value;
      tryFrom(index + 1);
    };
    const Span span = arguments_[index];
    tryWith(span.low);
    if (isPoint(span))
      return;
    tryWith(span.high);
    if (std::signbit(span.low) != std::signbit(span.high)) {
      tryWith(-0.0);
      tryWith(0.0);
    }
  }

  void note(double result) {
    const Rank rank = format_.nearest(result);
    if (std::isnan(result))
      hasNan_ = true;
    else
      found_ = found_.value_or(Interval{rank, rank}).with(rank);
  }

  static constexpr Format format_ = floatFormats[0];
  const MathFunction& function_;
  Arguments arguments_;
  std::array<double, mostArguments> corner_{};
  std::optional<Interval> found_;
  bool hasNan_ = false;
};

bool staysOnOneTooth(const MathFunction& function, Arguments arguments) {
  const Span x = arguments[0];
  const double period = arguments.size() > 1 ? arguments[1].smallest() : std::numbers::pi;
  const std::array low{x.low, arguments.back().low};
  const std::array high{x.high, arguments.back().low};
  return llvm::all_of(arguments.drop_front(), isPoint) && x.high - x.low < period / 2 &&
         function.evaluate(low.data()) <= function.evaluate(high.data());
}

/// The results of the true function. Where the host lacks it, they are taken around the computed
/// result, and share its error.
std::optional<Span> rangeOf(const MathFunction& function, Arguments arguments, double computed) {
  const bool isExact = llvm::all_of(arguments, isPoint);
  if (function.evaluate == nullptr) {
    if (isExact)
      return Span{computed, computed};
    const double reach = function.slope * (arguments[0].high - arguments[0].low);
    if (function.shape != Shape::Wave || !std::isfinite(reach))
      return std::nullopt;
    return Span{computed - reach, computed + reach};
  }
  if (function.shape == Shape::Sawtooth && !isExact && !staysOnOneTooth(function, arguments))
    return std::nullopt;
  if (function.shape == Shape::Power && arguments[0].low < 0 && !isPoint(arguments[1]))
    return std::nullopt;
  return CornerSearch(function, arguments).range();
}

/// One instruction or call, in all its lanes.
class Approximation {
public:
  Approximation(const Machine& machine, const Form& form, const Format& format)
      : function_(*form.function), format_(format),
        isFast_(form.opcode != Opcode::BoundCall || form.operation.approximate),
        isFastMath_(mayFlush(machine, format)), tiniest_(format.value(1)) {}

  bool isExact() const { return !isFast_ && function_.singleUlps == 0; }

  /// Fast math may take a power by way of the base's logarithm.
  bool mayGiveNan(Arguments arguments) const {
    return isFastMath_ && function_.shape == Shape::Power && arguments[0].low < 0;
  }

  std::optional<Interval> bound(Arguments arguments, Rank computed) const {
    const bool exactArguments = llvm::all_of(arguments, isPoint);
    if (isExact() && exactArguments)
      return format_.isNan(computed) ? format_.nans() : Interval{computed, computed};
    const std::optional<Span> range = rangeOf(function_, arguments, format_.value(computed));
    if (!range || std::isnan(range->low) != format_.isNan(computed))
      return std::nullopt;
    StatedError error = errorOf({format_.type, {arguments.data(), arguments.size()}, *range});
    if (!std::isfinite(error.absolute))
      return std::nullopt;
    if (format_.isNan(computed))
      return format_.nans();
    // The computed result is as far from the truth as the device's may be. The error at the far end
    // of an argument is greater than at the computed result, by less than that again.
    if (function_.evaluate == nullptr) {
      const double times = exactArguments ? 2 : 4;
      error = {times * error.ulps, times * error.absolute};
    }
    // C fixes results such as `sqrt(0)`. A double may also be zero because the host underflowed.
    const bool isZero = range->largest() == 0 && error.absolute == 0 && function_.evaluate &&
                        (format_.name != FloatFormat::F64 || llvm::any_of(arguments, isSpecial));
    if (isExact() || isZero)
      return Interval{format_.nearest(range->low), format_.nearest(range->high)}.with(computed);
    return Interval{widened(range->low, -1, error), widened(range->high, 1, error)}.with(computed);
  }

private:
  static bool isSpecial(Span span) { return span.largest() == 0 || std::isinf(span.smallest()); }

  StatedError errorOf(const MathFunction::Call& call) const {
    if (isFast_)
      return function_.fast(call);
    const bool isDouble = format_.name == FloatFormat::F64;
    StatedError error = function_.further != nullptr ? function_.further(call) : StatedError{};
    error.ulps += isDouble ? function_.doubleUlps + hostUlps : function_.singleUlps;
    if (!isFastMath_)
      return error;
    // With no intrinsic, the library's own divisions and square roots turn approximate.
    const StatedError fast = function_.fast != nullptr ? function_.fast(call) : StatedError{4};
    return {error.ulps + fast.ulps, error.absolute + fast.absolute};
  }

  /// Errors are counted from the correctly rounded result, which is one more rounding away. A
  /// relative error cannot change the sign.
  Rank widened(double end, int direction, StatedError error) const {
    constexpr double largest = std::numeric_limits<double>::max();
    end = std::clamp(end, -largest, largest);
    const double distance =
        (error.ulps + 1) * std::max(format_.epsilon() * std::abs(end), tiniest_) + error.absolute;
    const Rank rank = format_.nearest(end + direction * distance);
    if (error.absolute != 0)
      return rank;
    return std::signbit(end) ? std::min<Rank>(rank, -1) : std::max<Rank>(rank, 0);
  }

  const MathFunction& function_;
  const Format& format_;
  bool isFast_;
  bool isFastMath_;
  double tiniest_;
};

} // namespace

void boundFunction(const Machine& machine, const Form& form, Operands arguments, Register& result) {
  const Modifiers& modifiers = form.operation.modifiers;
  const bool isCall = form.opcode == Opcode::BoundCall;
  Floats results(result, modifiers.type());
  const Format& format = results.format;
  const Approximation approximation(machine, form, format);
  llvm::SmallVector<Floats, mostArguments> inputs;
  for (const Register* argument : arguments) {
    Floats& input = inputs.emplace_back(*argument, modifiers.type());
    // The library is inlined, so its first sum may be fused with a product of the caller's.
    if (isCall && !approximation.isExact() && form.function->shape != Shape::Irregular)
      input.allowFusing(productsIn(machine, *argument));
    if (modifiers.has(Modifier::Ftz) || mayFlush(machine, format))
      input.allowFlushing();
    results.open |= input.open;
  }
  const LaneMask lanes = machine.lanes.mask & ~results.open & ~lanesWith(result.tags, Inexact);
  for (auto [index, part] : llvm::enumerate(results.parts()))
    for (const unsigned lane : EachLane{lanes}) {
      llvm::SmallVector<Span, mostArguments> spans;
      for (const Floats& input : inputs) {
        const Interval interval = input.parts()[index].at(lane);
        spans.push_back({format.value(interval.low), format.value(interval.high)});
      }
      if (const std::optional<Interval> interval = approximation.bound(spans, part.low[lane]))
        part.set(lane, *interval);
      else
        results.open |= laneBit(lane);
      if (machine.options.perturbation % 2 != 0 && approximation.mayGiveNan(spans))
        result.values[lane] = std::bit_cast<std::uint32_t>(std::numeric_limits<float>::quiet_NaN());
    }
  if (modifiers.has(Modifier::Ftz))
    results.allowFlushing(Flushed::Result);
  // Its last step may be a product.
  if (machine.options.floats != FloatFreedom::None && !approximation.isExact() &&
      (isCall || form.role == Role::FloatDivide))
    result.tags |=
        spread(results.lanesWhereAny([](Interval each) { return !each.isPoint(); })) & tag::product;
  // The compiler folds some calls, and leaves others with the same arguments to the library.
  giveBounds(
      machine, results, result,
      {.salt = isCall ? machine.site() : 0, .modest = !isCall && form.operation.approximate});
}

} // namespace cureduce::emulator
