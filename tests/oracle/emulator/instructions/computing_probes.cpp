// Derives a probe from each form that the table of instructions spells.
#include "oracle/emulator/instructions/float_format.h"
#include "oracle/emulator/instructions/fragment.h"
#include "tests/oracle/emulator/instructions/probe.h"

namespace cureduce::emulator::conformance {
namespace {

using namespace instructions;

/// Of the result and the first two operands of a video instruction.
using Selectors = std::array<std::string_view, 3>;

/// There are too many to try them all. Each spelling meets those of these that it accepts.
const std::vector<Selectors> selectorSamples = {
    {"", "b0", "h1"},
    {"", "h0", "b3"},
    {"", "b2", ""},
    {"", "", "b1"},
    {"", "h1", "h0"},
    {"b0", "", ""},
    {"b1", "b3", "h0"},
    {"b2", "h1", "b2"},
    {"b3", "", "b0"},
    {"h0", "", ""},

    {"h10", "h01", "h23"},
    {"h0", "h32", "h10"},
    {"h1", "h20", "h13"},
    {"b3210", "b0123", "b4567"},
    {"b20", "b7531", "b0246"},
    {"b31", "b0000", "b7654"},
    {"b1", "b3210", "b5140"},
};

OperandKind kindOf(char letter, const Form& form, const Operation& operation) {
  const unsigned bits = bitsOf(letter);
  const bool small = operation.warpWide && operation.floating;
  if (letter == 'f' || letter == 'd')
    return {bits, letter == 'f' ? f32 : f64, small};
  for (const DataType type : llvm::reverse(operation.modifiers.types))
    if (type.bits < 32 && (type.isFloat() || type.packed) && bits >= 16)
      return {bits, type, small};
  // `wmma` does not name f16 operands.
  if (small)
    return {bits, f16, small};
  // Compilers keep a byte in a wider register, whose other bits `cvt` must ignore. ptxas refuses
  // that beside a bf16.
  const bool widens =
      form.spelling.starts_with("cvt") && form.spelling.find("bf16") == std::string::npos;
  const unsigned width = bits == 8 && widens ? 16 : bits;
  return {width, {DataType::Kind::Unsigned, static_cast<std::uint8_t>(width)}};
}

std::string braced(char bank, unsigned first, unsigned count) {
  return '{' + registerList(bank, first, count) + '}';
}

std::string matrixArguments(const Form& form, const Operation& operation) {
  const Modifiers& m = operation.modifiers;
  const bool unnamedHalves = m.types[2].bits == 0;
  const unsigned a = unnamedHalves ? 8 : Fragment{Matrix::A, m.m, m.n, m.k, m.types[1]}.registers();
  const unsigned b = unnamedHalves ? 8 : Fragment{Matrix::B, m.m, m.n, m.k, m.types[2]}.registers();
  return fmt::format("{}, {}, {}, {}", braced('d', 0, form.results), braced('a', 0, a),
                     braced('a', a, b), braced('a', a + b, form.operands - a - b));
}

std::string argumentsOf(const Form& form, const Operation& operation, const Selectors& selectors) {
  if (operation.modifiers.k != 0)
    return matrixArguments(form, operation);
  if (form.spelling.starts_with("mov.") && form.results > 1)
    return braced('d', 0, form.results) + ", %a0";
  if (form.spelling.starts_with("mov.") && form.operands > 1)
    return "%d0, " + braced('a', 0, form.operands);

  std::vector<std::string> arguments{form.results == 2 ? "%d0|%d1" : "%d0"};
  for (unsigned index = 0; index < form.operands; ++index)
    arguments.push_back(registerList('a', index, 1));
  for (unsigned place = 0; place < selectors.size(); ++place)
    if (!selectors[place].empty())
      arguments[place] += fmt::format(".{}", selectors[place]);
  // The truth table must be a constant. This one tells the three inputs apart.
  if (form.spelling.starts_with("lop3"))
    arguments[4] = "0x4e";
  return fmt::to_string(fmt::join(arguments, ", "));
}

std::optional<Probe> probeOf(const Form& form, const Selectors& selectors = {}) {
  const std::string spelling = selectors == Selectors{}
                                   ? form.spelling
                                   : fmt::format("{} {}", form.spelling, fmt::join(selectors, ","));
  const auto operation = findOperation(spelling, form.results, form.operands);
  if (!operation)
    return std::nullopt;

  Probe probe{.name = fmt::format("{} {}={}", spelling, operation->results, operation->operands),
              .body =
                  fmt::format("{} {};", form.spelling, argumentsOf(form, *operation, selectors)),
              .operation = operation,
              .anyNan = operation->floating && operation->results == "d"};
  for (const char letter : operation->operands)
    probe.operands.push_back(kindOf(letter, form, *operation));
  for (const char letter : operation->results)
    probe.results.push_back(kindOf(letter, form, *operation).bits);
  // Only other instructions of a chain can set and read the carry flag.
  if (operation->readsCarry)
    probe.body = fmt::format("selp.b32 %x, 1, 0, %a{};\nadd.cc.u32 %x, %x, -1;\n{}", form.operands,
                             probe.body);
  if (operation->writesCarry)
    probe.body += "\naddc.u32 %x, 0, 0;\nsetp.ne.b32 %d1, %x, 0;";
  return probe;
}

} // namespace

std::vector<Probe> computingProbes() {
  std::vector<Probe> probes;
  std::set<std::string> names;
  const auto add = [&](std::optional<Probe> probe) {
    if (probe && names.insert(probe->name).second)
      probes.push_back(std::move(*probe));
  };
  for (const Form& form : allForms()) {
    add(probeOf(form));
    if (form.spelling.starts_with('v'))
      for (const Selectors& selectors : selectorSamples)
        add(probeOf(form, selectors));
  }
  return probes;
}

} // namespace cureduce::emulator::conformance
