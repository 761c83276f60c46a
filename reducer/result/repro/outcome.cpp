#include "reducer/result/repro/outcome.h"

#include "kernel/values/pointers.h"
#include "oracle/evidence/comparison.h"

#include <cmath>
#include <llvm/Support/MathExtras.h>

namespace cureduce::repro {
namespace {

constexpr int mostMismatchesPrinted = 10;

/// The numbers of one type that are compared in one buffer.
struct Comparison {
  std::uint32_t buffer = 0;
  /// The first of them, at its place in an element.
  Number number;
  bool inPlainArray = false;
  std::vector<std::uint64_t> offsets;
  std::vector<Bits> expected;
  /// Of inexact floats, the least and the greatest legal values; else empty.
  std::vector<Bits> least;
  std::vector<Bits> most;
};

/// Whether these bytes hold a pointer that the program cannot compare: one that leads to no buffer
/// and is no small sentinel, or one in a union that has a number there.
bool isOpaque(const Inputs& inputs, const Number& number, Bits bits, bool isAtRelocation) {
  if (number.kind != Type::Kind::Pointer)
    return isAtRelocation;
  return !pointeeOf(bits, inputs) && !llvm::isInt<32>(bits);
}

void addComparisons(const Inputs& inputs, const Expectation::Buffer& buffer,
                    std::vector<Comparison>& all) {
  const Region& region = inputs.buffers[buffer.index];
  const std::uint64_t elementSize = inputs.types[region.type].size;
  const std::vector<Number> numbers = numbersOf(inputs.types, region.type);
  const auto bitsAt = [](const Number& number, const Blob& blob, std::uint64_t start) {
    return load(number, std::span(blob.bytes()).subspan(std::min(start, blob.size())));
  };
  const bool plain = isPlainArray(numbers, elementSize);
  std::set<std::uint64_t> relocatedBytes;
  for (const Relocation& relocation : region.relocations)
    for (unsigned byte = 0; byte < sizeof(std::uint64_t); ++byte)
      relocatedBytes.insert(relocation.at + byte);
  for (std::uint64_t start = 0; start < region.size; start += elementSize)
    for (Number number : numbers) {
      const Bits ignored = bitsAt(number, buffer.ignored, start) & number.mask;
      const bool ofBitFields = !plain && number.size == 1;
      number.mask = ofBitFields || ignored == 0 ? number.mask & ~ignored : 0;
      if (number.mask == 0 || isOpaque(inputs, number, bitsAt(number, buffer.content, start),
                                       relocatedBytes.contains(start + number.offset)))
        continue;
      auto same = std::ranges::find_if(all, [&](const Comparison& other) {
        return other.buffer == buffer.index && other.number.hasTypeOf(number);
      });
      if (same == all.end())
        same = all.insert(same, {buffer.index, number, plain});
      same->offsets.push_back(start + number.offset);
      same->expected.push_back(bitsAt(number, buffer.content, start) & number.mask);
    }
}

/// An 8-bit float is compared as a byte, which keeps its order only among numbers of one sign.
void addBoundedComparisons(const Inputs& inputs, const Expectation::Buffer& buffer,
                           std::vector<Comparison>& all) {
  const TypeId type = inputs.buffers[buffer.index].type;
  const std::uint64_t elementSize = inputs.types[type].size;
  const std::vector<Number> declared = numbersOf(inputs.types, type);
  for (const emulator::Bound& bound : buffer.bounds) {
    Number number{scalarOf(bound), unsignedNumber(bound.size()).mask};
    const bool isByte = !number.isFloating();
    if (std::isnan(valueOf(bound.format, bound.low)) || (isByte && (bound.low ^ bound.high) > 0x7f))
      continue;
    const Bits expected = load(number, buffer.content.bytes());
    auto same = std::ranges::find_if(all, [&](const Comparison& other) {
      return other.buffer == buffer.index && other.number.hasTypeOf(number) && !other.least.empty();
    });
    if (same == all.end()) {
      const auto member = std::ranges::find(declared, bound.offset % elementSize, &Number::offset);
      number.path = member != declared.end() ? member->path : "";
      const bool plain = isPlainArray(declared, elementSize) && declared[0].hasTypeOf(number);
      same = all.insert(same, {buffer.index, number, plain});
    }
    same->offsets.push_back(bound.offset);
    same->expected.push_back(expected);
    same->least.push_back(isByte ? std::min(bound.low, bound.high) : bound.low);
    same->most.push_back(isByte ? std::max(bound.low, bound.high) : bound.high);
  }
}

class Comparer {
public:
  Comparer(Draft& draft, const Expectation& expectation, const Comparison& comparison)
      : draft_(draft), expectation_(expectation), comparison_(comparison),
        number_(comparison.number), buffer_(draft.inputs().buffers[comparison.buffer]),
        type_(draft.typeOf(number_)), actual_(draft.names().fresh("actual")),
        expected_(draft.names().fresh("expected")),
        least_(isBounded() ? draft.names().fresh("least") : ""),
        most_(isBounded() ? draft.names().fresh("most") : "") {}

  void compareOne() {
    const std::uint64_t offset = comparison_.offsets.front();
    const std::string literal = draft_.literal(number_, comparison_.expected.front());
    if (type_ == "void*")
      draft_.line("void *{} = {}, *{};", expected_, literal, actual_);
    else
      draft_.line("{} {} = {}, {};", type_, expected_, literal, actual_);
    download("&" + actual_, offset);
    if (isBounded())
      draft_.line("const {} {} = {}, {} = {}; // what rounding allows", type_, least_,
                  draft_.literal(number_, comparison_.least.front()), most_,
                  draft_.literal(number_, comparison_.most.front()));
    const std::string wrong = isWrong(masked(actual_), "");
    const bool repeats = expectation_.launches > 1;
    if (repeats)
      draft_.line("if (!({})) continue;", wrong);
    const std::uint64_t index = offset / draft_.inputs().types[buffer_.type].size;
    draft_.line(R"(printf("{}{}{}: {}\n", {});)", buffer_.name,
                isArray(buffer_) ? fmt::format("[{}]", index) : "", number_.path, formats(),
                values(masked(actual_), expected_));
    draft_.line("return {};", repeats ? "1" : wrong);
  }

  void compareAll(const std::string& wrong) {
    const std::vector<std::uint64_t>& offsets = comparison_.offsets;
    const std::uint64_t bytes = offsets.back() + number_.size;
    const std::string place = declarePlaces();
    declare(expected_, comparison_.expected);
    if (isBounded()) {
      declare(least_, comparison_.least);
      declare(most_, comparison_.most);
    }
    if (comparison_.inPlainArray)
      draft_.line("{}{} {}[{}];", storageFor(bytes), type_, actual_, bytes / number_.size);
    else
      draft_.line("alignas(8) {}unsigned char {}[{}];", storageFor(bytes), actual_, bytes);
    download(actual_, 0);

    const std::string actual =
        masked(comparison_.inPlainArray ? fmt::format("{}[{}]", actual_, place)
                                        : draft_.numberAt(number_, actual_, place));
    const std::string expected = expected_ + "[i]";
    draft_.line("for (size_t i = 0; i < {}; ++i)", offsets.size());
    draft_.line("  if ({} && ++{} <= {})", isWrong(actual, "[i]"), wrong, mostMismatchesPrinted);
    draft_.line(R"(    printf("{}: {}\n", {}, {});)", label(), formats(), place,
                values(actual, expected));
  }

private:
  /// Gives the index, or among mixed members the offset, of the number that step `i` compares.
  std::string declarePlaces() {
    const std::vector<std::uint64_t>& offsets = comparison_.offsets;
    const std::uint64_t unit = comparison_.inPlainArray ? number_.size : 1;
    const std::uint64_t first = offsets.front();
    const std::uint64_t stride = offsets.size() > 1 ? offsets[1] - first : unit;
    if (std::ranges::adjacent_find(offsets, [&](auto before, auto after) {
          return after - before != stride;
        }) == offsets.end())
      return (first == 0 ? "" : fmt::format("{} + ", first / unit)) +
             (stride == unit ? "i" : fmt::format("{} * i", stride / unit));
    std::vector<std::string> places;
    places.reserve(offsets.size());
    for (const std::uint64_t offset : offsets)
      places.push_back(std::to_string(offset / unit));
    const std::string name = draft_.names().fresh("places");
    draft_.list(fmt::format("{}const size_t {}[]", storageFor(8 * places.size()), name), places);
    return name + "[i]";
  }

  bool isBounded() const { return !comparison_.least.empty(); }

  void declare(const std::string& name, const std::vector<Bits>& values) {
    std::vector<std::string> items;
    items.reserve(values.size());
    for (const Bits bits : values)
      items.push_back(draft_.literal(number_, bits));
    draft_.list(
        fmt::format("{}const {} {}[]", storageFor(number_.size * items.size()), type_, name),
        items);
  }

  void download(const std::string& to, std::uint64_t offset) {
    const std::string from = draft_.address(comparison_.buffer, offset);
    if (draft_.api() == Api::Runtime)
      draft_.call("cudaMemcpy({}, {}, sizeof {}, cudaMemcpyDeviceToHost)", to, from, actual_);
    else
      draft_.call("cuMemcpyDtoH({}, {}, sizeof {})", to, from, actual_);
  }

  std::string label() const {
    if (!comparison_.inPlainArray)
      return buffer_.name + ", at byte %zu";
    const bool isElement = draft_.inputs().types[buffer_.type].size == number_.size;
    return isElement ? buffer_.name + "[%zu]" : fmt::format("(({}*){})[%zu]", type_, buffer_.name);
  }

  std::string formats() const {
    return fmt::format("expected {0}, actual {0}",
                       type_ == "void*" ? "%p" : printfFormatOf(number_));
  }

  std::string values(const std::string& actual, const std::string& expected) const {
    return widened(number_, expected) + ", " + widened(number_, actual);
  }

  std::string masked(const std::string& actual) const {
    return number_.mask == unsignedNumber(number_.size).mask
               ? actual
               : fmt::format("({} & {:#x})", actual, number_.mask);
  }

  bool isTolerant() const {
    return number_.isFloating() &&
           (expectation_.absoluteTolerance != 0 || expectation_.relativeTolerance != 0);
  }

  /// `subscript` follows the names of the expected values.
  std::string isWrong(const std::string& actual, std::string_view subscript) {
    const auto at = [&](const std::string& name) { return name + std::string(subscript); };
    if (!isBounded())
      return differs(actual, at(expected_));
    const std::string outside =
        fmt::format("!({1} <= {0} && {0} <= {2})", widened(number_, actual),
                    widened(number_, at(least_)), widened(number_, at(most_)));
    return isTolerant() ? outside + " && " + differs(actual, at(expected_)) : outside;
  }

  std::string differs(const std::string& actual, const std::string& expected) {
    const std::string operands = widened(number_, actual) + ", " + widened(number_, expected);
    if (isTolerant()) {
      draft_.include("cmath");
      return fmt::format("{}({}, {}, {})", draft_.helper("tooFar", tooFar), operands,
                         expectation_.absoluteTolerance, expectation_.relativeTolerance);
    }
    const auto isZeroOrNan = [&](Bits bits) { return !(std::abs(doubleOf(number_, bits)) > 0); };
    if (number_.isFloating() && std::ranges::any_of(comparison_.expected, isZeroOrNan)) {
      draft_.include("cmath");
      return fmt::format("{}({})", draft_.helper("differ", differ), operands);
    }
    return widened(number_, actual) + " != " + widened(number_, expected);
  }

  static constexpr std::string_view differ = R"(bool {0}(double actual, double expected) {{
  if (std::isnan(expected)) return !std::isnan(actual);
  return actual != expected || std::signbit(actual) != std::signbit(expected);
}}
)";
  static constexpr std::string_view tooFar =
      R"(bool {0}(double actual, double expected, double absolute, double relative) {{
  if (!std::isfinite(expected)) return std::isnan(expected) ? !std::isnan(actual) : actual != expected;
  return !(std::fabs(actual - expected) <= absolute + relative * std::fabs(expected));
}}
)";

  Draft& draft_;
  const Expectation& expectation_;
  const Comparison& comparison_;
  const Number& number_;
  const Region& buffer_;
  std::string type_;
  std::string actual_;
  std::string expected_;
  std::string least_;
  std::string most_;
};

void compareBuffers(Draft& draft, const Expectation& expectation) {
  std::vector<Comparison> comparisons;
  for (const Expectation::Buffer& buffer : expectation.buffers) {
    addComparisons(draft.inputs(), buffer, comparisons);
    addBoundedComparisons(draft.inputs(), buffer, comparisons);
  }
  if (comparisons.size() == 1 && comparisons.front().offsets.size() == 1)
    return Comparer(draft, expectation, comparisons.front()).compareOne();

  const std::string wrong = draft.names().fresh("wrong");
  draft.line("size_t {} = 0;", wrong);
  for (const Comparison& comparison : comparisons)
    Comparer(draft, expectation, comparison).compareAll(wrong);
  draft.line("if ({} != 0) return 1;", wrong);
}

void checkForFault(Draft& draft) {
  if (draft.api() == Api::Runtime) {
    draft.line("if (cudaError_t error = cudaDeviceSynchronize()) {{");
    draft.line(R"(  printf("expected cudaSuccess, actual %s\n", cudaGetErrorName(error));)");
  } else {
    draft.line("if (CUresult error = cuCtxSynchronize()) {{");
    draft.line(R"(  printf("expected CUDA_SUCCESS, actual %s\n", nameOf(error));)");
  }
  draft.line("  return 1;");
  draft.line("}}");
}

void watchForHang(Draft& draft, std::uint32_t seconds) {
  draft.include("ctime");
  draft.line("for (time_t start = time(nullptr); {};)",
             draft.api() == Api::Runtime ? "cudaStreamQuery(0) == cudaErrorNotReady"
                                         : "cuStreamQuery(0) == CUDA_ERROR_NOT_READY");
  draft.line("  if (time(nullptr) - start > {}) {{", seconds);
  draft.line(R"(    puts("expected the kernel to finish, actual: it still runs after {} s");)",
             seconds);
  draft.line("    fflush(stdout);");
  draft.line("    _Exit(1); // exit() would wait for the kernel");
  draft.line("  }}");
}

} // namespace

void checkOutcome(Draft& draft, const Expectation& expectation) {
  if (expectation.symptom == Expectation::Symptom::Fault)
    return checkForFault(draft);
  if (expectation.symptom == Expectation::Symptom::Hang)
    watchForHang(draft, expectation.hangSeconds);
  draft.call("{}()", draft.api() == Api::Runtime ? "cudaDeviceSynchronize" : "cuCtxSynchronize");
  if (expectation.symptom == Expectation::Symptom::WrongValue && !expectation.printing)
    compareBuffers(draft, expectation);
}

} // namespace cureduce::repro
