#include "tests/helpers/lawful/kernels.h"

#include "tests/helpers/lawful/dice.h"
#include "tests/helpers/lawful/statements.h"

namespace cureduce::lawful {
namespace {

/// An instruction that NVVM does not bring in by itself.
struct Bait {
  std::string_view spelling;
  std::string_view statement;
  unsigned operands = 1;
};

constexpr Bait baits[] = {
    {"popc.b32", "$a += __popc($b ^ $c);"},          {"clz.b32", "$a += __clz($b >> ($c & 15));"},
    {"brev.b32", "$a ^= __brev($b + $c);"},          {"sad.u32", "$a = __usad($b, $c, $a);", 3},
    {"dp4a.u32.u32", "$a = __dp4a($b, $c, $a);", 3},
};

/// One asm block over registers of its own. Each is set on all paths before it is read.
class AsmMaker {
public:
  explicit AsmMaker(Dice& dice) : dice_(dice) {}

  std::string make(const Bait* bait) && {
    add("{ .reg .pred p; .reg .b32 sum, r<6>;");
    add("mov.u32 sum, %0;");
    const unsigned steps = 4 + dice_.below(6);
    const unsigned baitAt = 1 + dice_.below(steps - 1);
    for (unsigned step = 0; step < steps; ++step) {
      if (bait != nullptr && step == baitAt)
        addBait(*bait);
      else
        addStep(step);
      add(fmt::format("mad.lo.u32 sum, sum, 3, {};", last_));
    }
    add("mov.u32 %0, sum; }");
    return fmt::format(R"(asm{}({} : "+r"($a) : "r"($b), "r"($c));)",
                       dice_.oneIn(2) ? " volatile" : "", text_);
  }

private:
  void add(std::string_view line) { text_ += fmt::format("\n    \"{}\\n\"", line); }

  std::string source() { return dice_.pick(set_); }
  std::string target() {
    last_ = fmt::format("r{}", dice_.below(6));
    set_.push_back(last_);
    return last_;
  }

  void addBait(const Bait& bait) {
    std::string operands;
    for (unsigned index = 0; index < bait.operands; ++index)
      operands += ", " + source();
    add(fmt::format("{} {}{};", bait.spelling, target(), operands));
  }

  void addStep(unsigned step) {
    static constexpr std::string_view operations[] = {"add.u32",    "sub.u32", "xor.b32",
                                                      "mul.lo.u32", "min.u32", "or.b32"};
    // {0} is written, {1} and {2} are read, {3} is an operation and {4} a label.
    static constexpr std::string_view shapes[] = {
        "{3} {0}, {1}, {2};",
        "{3} {0}, {1}, 77;",
        "setp.lt.u32 p, {1}, {2}; @p {3} {0}, {1}, {2}; @!p mov.u32 {0}, 9;",
        "setp.lt.u32 p, {1}, {2}; selp.b32 {0}, {1}, 5, p;",
        ("setp.lt.u32 p, {1}, {2}; @p bra {4}_else; {3} {0}, {1}, {2}; bra {4};"
         " {4}_else: not.b32 {0}, {2}; {4}:"),
        ("{{ .reg .b32 n, s; and.b32 n, {1}, 3; mov.u32 s, {2}; {4}: {3} s, s, n;"
         " setp.ne.u32 p, n, 0; sub.u32 n, n, 1; @p bra {4}; mov.u32 {0}, s; }}"),
        "{{ .reg .b32 low; add.cc.u32 low, {1}, {2}; addc.u32 {0}, low, 1; }}",
        "{{ .reg .b16 low, high; mov.b32 {{low, high}}, {1}; mov.b32 {0}, {{high, low}}; }}",
    };
    const std::string first = source();
    const std::string second = source();
    const std::string result = target();
    const std::string_view operation = dice_.pick(operations);
    add(fmt::format(fmt::runtime(dice_.pick(shapes)), result, first, second, operation,
                    fmt::format("step{}", step)));
  }

  Dice& dice_;
  std::string text_;
  std::vector<std::string> set_{"%1", "%2"};
  std::string last_;
};

std::string withNames(std::string_view statement, unsigned number, Dice& dice) {
  std::map<char, std::string> names{{'k', fmt::format("{}u", dice.below(100'000))},
                                    {'n', fmt::to_string(number)}};
  for (const auto& [letters, stem] :
       {std::pair<std::string_view, char>{"abc", 'u'}, {"vw", 'w'}, {"xyz", 'f'}}) {
    unsigned index = dice.below(letters.size());
    for (const char letter : letters)
      names[letter] = fmt::format("{}{}", stem, index++ % letters.size());
  }
  std::string text;
  for (std::size_t at = 0; at < statement.size(); ++at)
    text += statement[at] == '$' ? names.at(statement[++at]) : std::string{statement[at]};
  return text;
}

std::string anyStatement(Dice& dice) {
  switch (dice.below(10)) {
  case 0:
    return AsmMaker(dice).make(nullptr);
  case 1:
  case 2:
    return std::string(dice.pick(looseStatements));
  case 3:
  case 4:
  case 5:
    return std::string(dice.pick(floatStatements));
  default:
    return std::string(dice.pick(exactStatements));
  }
}

constexpr std::string_view kernelText = R"({0}
__global__ void k(unsigned*{1} exact, unsigned*{1} loose, float*{1} reals, Padded*{1} records,
                  unsigned* counters, unsigned* slots, float* sums, const unsigned*{1} words,
                  const float*{1} numbers) {{
  __shared__ unsigned tile[64];
  extern __shared__ unsigned spill[];
  const unsigned t = threadIdx.x, id = blockIdx.x * blockDim.x + t, threads = gridDim.x * blockDim.x;
  unsigned u0 = words[id], u1 = words[threads + id], u2 = words[2 * threads + id], w0 = u0, w1 = u1;
  float f0 = numbers[id], f1 = numbers[threads + id], f2 = numbers[2 * threads + id];
{2}  exact[3 * id] = u0; exact[3 * id + 1] = u1; exact[3 * id + 2] = u2;
  loose[2 * id] = w0; loose[2 * id + 1] = w1;
  reals[3 * id] = f0; reals[3 * id + 1] = f1; reals[3 * id + 2] = f2;
}}
)";

constexpr std::string_view caseText = R"(source = "kernel.cu"

[launch]
grid = {grid}
block = {block}
shared_bytes = 128

[compile]
compiler = "nvrtc"
flags = [{flags}]

[args]
exact = {{ count = {triples} }}
loose = {{ count = {triples} }}
reals = {{ count = {triples} }}
records = {{ count = {threads} }}
counters = {{ count = {statements} }}
slots = {{ count = {slots} }}
sums = {{ count = {statements} }}
words = {{ count = {triples}, random = {{ seed = {seed} }} }}
numbers = {{ count = {triples}, random = {{ seed = {seed}, min = -4, max = 4 }} }}
{oracle})";

} // namespace

GeneratedCase generateCase(const Recipe& recipe) {
  Dice dice(recipe.seed);
  const Bait& bait = dice.pick(baits);
  const unsigned baitAt = dice.below(recipe.statements);
  std::string body;
  for (unsigned number = 0; number < recipe.statements; ++number) {
    const std::string statement = !recipe.hasBait || number != baitAt ? anyStatement(dice)
                                  : recipe.baitIsAsm                  ? AsmMaker(dice).make(&bait)
                                                                      : std::string(bait.statement);
    body += fmt::format("  {}\n", withNames(statement, number, dice));
  }

  static constexpr std::string_view flags[] = {"", "", R"("--use_fast_math")", R"("--fmad=false")"};
  const std::string_view qualifier = dice.oneIn(3) ? "" : " __restrict__";
  const unsigned grid = 1 + dice.below(3);
  const unsigned block = 32 << dice.below(2);
  const std::string_view chosenFlags = dice.pick(flags);
  const std::string_view oracle =
      dice.oneIn(4) ? "\n[oracle]\nabs_tol = 1e-7\nrel_tol = 1e-6\n" : "";
  using fmt::arg;
  return {{{"kernel.cu", fmt::format(kernelText, prelude, qualifier, body)},
           {"case.toml",
            fmt::format(caseText, arg("grid", grid), arg("block", block), arg("flags", chosenFlags),
                        arg("threads", grid * block), arg("triples", 3 * grid * block),
                        arg("statements", recipe.statements),
                        arg("slots", recipe.statements * grid * block), arg("seed", recipe.seed),
                        arg("oracle", oracle))}},
          std::string(bait.spelling)};
}

} // namespace cureduce::lawful
