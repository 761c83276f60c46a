#include "tests/oracle/emulator/instructions/answers.h"

#include "oracle/emulator/instructions/float_format.h"
#include "support/files.h"

namespace cureduce::emulator::conformance {
namespace {

using namespace instructions;

constexpr std::string_view answersFile = "tests/oracle/emulator/instructions/answers.tsv";
constexpr std::size_t digestLength = 12;

/// Matrix products are approximate too, but their probes use numbers whose sums are exact.
bool isApproximate(const Probe& probe) {
  return probe.operation && probe.operation->approximate && !probe.operation->warpWide;
}

/// How far the hardware may be from the nearest value, which is `nearest`.
double toleranceOf(const Probe& probe, double operand, double nearest) {
  const DataType type = probe.operation->modifiers.type();
  const auto is = [&](std::string_view start) { return probe.name.starts_with(start); };
  const auto units = [&](double count) {
    return count * std::max(std::ldexp(std::abs(nearest), -type.fractionBits), decode(type, 1));
  };
  if (is("sin") || is("cos"))
    return 0x1p-20 * std::max(1.0, std::abs(operand));
  if (is("lg2"))
    return std::max(0x1p-22, units(2));
  if (is("tanh.approx.f32"))
    return units(0x1p8);
  if (type == f64 && probe.operation->modifiers.has(Ftz))
    return units(0x1p32);
  return units(type.bits == 16 ? 1 : 2);
}

bool isClose(const Probe& probe, Bits operand, Bits result, Bits recorded) {
  DataType type = probe.operation->modifiers.type();
  const unsigned width = probe.results.front();
  type.packed = false;
  for (unsigned shift = 0; shift < width; shift += type.bits) {
    const auto value = [&](Bits bits) { return decode(type, bits >> shift & type.mask()); };
    const double nearest = value(result);
    const double actual = value(recorded);
    const bool close =
        std::isfinite(nearest)
            ? std::abs(nearest - actual) <= toleranceOf(probe, value(operand), nearest)
            : nearest == actual || (std::isnan(nearest) && std::isnan(actual));
    if (!close)
      return false;
  }
  return true;
}

} // namespace

Answers readAnswers() {
  Answers answers;
  const std::string text = readFile(answersFile);
  for (const llvm::StringRef line : llvm::split(text, '\n'))
    if (const auto [name, answer] = line.split('\t'); !answer.empty())
      answers.emplace(name, answer.trim());
  return answers;
}

void writeAnswers(const Answers& answers, std::string_view device) {
  std::string text = fmt::format("# Recorded on {}. See docs/internals/instructions.md.\n", device);
  for (const auto& [name, answer] : answers)
    text += fmt::format("{}\t{}\n", name, answer);
  writeFile(answersFile, text);
}

std::string answerOf(const Probe& probe, const Execution& execution) {
  const std::vector<Bits> results = resultValues(probe, execution);
  if (isApproximate(probe))
    return fmt::format("{:x}", fmt::join(results, " "));
  const std::string_view bytes(reinterpret_cast<const char*>(results.data()),
                               results.size() * sizeof(Bits));
  return digestOf(bytes).substr(0, digestLength);
}

std::optional<std::string> mismatchOf(const Probe& probe, const Execution& execution,
                                      std::string_view answer) {
  if (execution.end != End::Finished)
    return "it did not finish: " + execution.detail;
  if (!isApproximate(probe))
    return answerOf(probe, execution) == answer ? std::nullopt
                                                : std::optional("the digests differ");

  const std::vector<Bits> operands = operandValues(probe);
  const std::vector<Bits> results = resultValues(probe, execution);
  llvm::StringRef rest = answer;
  for (unsigned thread = 0; thread < threadCount; ++thread, rest = rest.ltrim()) {
    Bits recorded = 0;
    if (rest.consumeInteger(16, recorded) ||
        !isClose(probe, operands[thread], results[thread], recorded))
      return fmt::format("thread {} got {:#x} from {:#x}, not {:#x}", thread, results[thread],
                         operands[thread], recorded);
  }
  return std::nullopt;
}

} // namespace cureduce::emulator::conformance
