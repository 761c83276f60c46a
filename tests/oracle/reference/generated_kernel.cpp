#include "tests/oracle/reference/generated_kernel.h"

#include "tests/frontend/support.h"
#include "tests/oracle/reference/generated_code.h"

namespace cureduce::generated {
namespace {

using enum FindingKind;

constexpr unsigned threadCount = 6;
constexpr unsigned scalarCount = 6;
constexpr unsigned statementCount = 20;

/// Random statements run into these by themselves.
constexpr FindingKind arithmeticFaults[] = {SignedOverflow, Shift, DivideByZero, FloatCast,
                                            OutOfBounds};

/// Each takes a variable, and a number below `threadCount`.
constexpr std::pair<FindingKind, std::string_view> writtenFaults[] = {
    {Uninitialized, "{{ u32 late; if (t != {1}) late = 1; {0} ^= late & 0; }}"},
    {Race, "tile[t] = t; {0} = tile[(t + 1) % 6]; __syncthreads();"},
    {Misaligned, "{{ alignas(4) u8 raw[16] = {{}}; {0} = *(u32*)(raw + 4 + (t == {1})); }}"},
    {Aliasing, "{0} = ((u16*)table)[{1}];"},
    {Unsequenced, "{0} = table[t]++ + table[{1}];"},
    {Restrict, "{{ u32* __restrict__ mine = table + t; *mine = 1; {0} = table[{1}]; }}"},
    {BarrierDivergence, "if (t == {1}) __syncthreads(); else {{ {0} = 1; __syncthreads(); }}"},
    {Assumption, "__builtin_assume(t != {1});"},
};

using Threads = std::vector<Cells>;

class KernelMaker {
public:
  explicit KernelMaker(std::uint64_t seed) : code_(seed), threads_(threadCount) {
    declareVariables();
  }

  Kernel make(std::optional<FindingKind> fault) && {
    const unsigned faultyStatement = code_.below(statementCount);
    std::uint32_t faultyLine = 0;
    for (unsigned index = 0; index < statementCount; ++index) {
      if (fault && index == faultyStatement) {
        faultyLine = std::ranges::count(text_, '\n') + 1;
        plant(*fault);
        // The host cannot tell what the variables hold after a fault.
        break;
      }
      if (code_.below(8) == 0)
        addExchange();
      else
        addStatement(std::nullopt);
    }
    Kernel kernel = finish();
    kernel.faultyLine = faultyLine;
    return kernel;
  }

private:
  void addLine(std::string_view line) { text_ += fmt::format("  {}\n", line); }

  /// Gives a variable a value of its own in each thread.
  void load(std::string_view declaration, IntegerType type) {
    addLine(fmt::format("{} = in[{} + t];", declaration, inputs_.size()));
    for (Cells& cells : threads_) {
      cells.push_back(type.wrap(code_.anyValue(type)));
      inputs_.push_back({cells.back()});
    }
  }

  void declareVariables() {
    text_ = fmt::format("{}__global__ void k(u64* out, const i64* in) {{\n", CodeMaker::prelude);
    addLine(fmt::format("__shared__ u64 tile[{}];", threadCount));
    addLine(fmt::format("u32 t = threadIdx.x, table[{}];", CodeMaker::tableSize));
    for (unsigned index = 0; index < CodeMaker::tableSize; ++index)
      load(fmt::format("table[{}]", index), {32, false});
    for (unsigned index = 0; index < scalarCount; ++index) {
      const Place scalar = code_.addVariable(fmt::format("v{}", index), code_.anyType());
      load(scalar.type.name() + " " + scalar.text, scalar.type);
    }
    addLine("struct { u32 tag : 5; i32 level : 11; i16 wide; } s;");
    for (const auto& [name, type] : {std::pair{"s.tag", IntegerType{5, false}},
                                     {"s.level", {11, true}},
                                     {"s.wide", {16, true}}})
      load(code_.addVariable(name, type).text, type);
  }

  /// Tries statements until one has just this fault, or none.
  void addStatement(std::optional<FindingKind> wanted) {
    while (true) {
      const Statement statement = code_.statement(2);
      Threads after = threads_;
      std::optional<FindingKind> found;
      try {
        for (Cells& cells : after) {
          cells.resize(code_.cellCount());
          statement.run(cells);
        }
      } catch (const UndefinedBehavior& behavior) {
        found = behavior.kind;
      }
      if (found == wanted) {
        threads_ = std::move(after);
        addLine(statement.text);
        return;
      }
    }
  }

  /// Each thread takes a variable from another, by a shuffle or through shared memory.
  void addExchange() {
    const Place variable = code_.place(0);
    const unsigned distance = code_.below(threadCount);
    const std::string source = fmt::format("(t + {}) % {}", distance, threadCount);
    addLine(code_.below(2) == 0
                ? fmt::format("{0} = __shfl_sync({1}, (u64){0}, {2});", variable.text,
                              (1U << threadCount) - 1, source)
                : fmt::format("tile[t] = {0}; __syncthreads(); {0} = tile[{1}]; __syncthreads();",
                              variable.text, source));
    const Threads before = threads_;
    const std::size_t cell = variable.cell({});
    for (unsigned thread = 0; thread < threadCount; ++thread)
      threads_[thread][cell] = before[(thread + distance) % threadCount][cell];
  }

  void plant(FindingKind fault) {
    const auto* written =
        std::ranges::find(writtenFaults, fault, [](const auto& row) { return row.first; });
    if (written == std::end(writtenFaults))
      return addStatement(fault);
    const std::string variable = code_.place(0).text;
    addLine(fmt::format(fmt::runtime(written->second), variable, code_.below(threadCount)));
  }

  Kernel finish() {
    Kernel kernel;
    const auto store = [&](std::string_view variable, std::size_t cell) {
      addLine(fmt::format("out[{} + t] = {};", kernel.answer.size(), variable));
      for (const Cells& cells : threads_)
        kernel.answer.push_back(static_cast<std::uint64_t>(cells[cell]));
    };
    for (unsigned index = 0; index < CodeMaker::tableSize; ++index)
      store(fmt::format("table[{}]", index), index);
    for (const Place& variable : code_.variables())
      store(variable.text, variable.cell({}));
    kernel.kernelCase = caseOf(text_ + "}\n");
    kernel.kernelCase.launch.block.x = threadCount;
    kernel.kernelCase.arguments = {{"out", {Elements{.count = kernel.answer.size()}}},
                                   {"in", {Elements{.items = inputs_}}}};
    return kernel;
  }

  CodeMaker code_;
  Threads threads_;
  std::string text_;
  std::vector<Value> inputs_;
};

} // namespace

std::vector<FindingKind> plantableFaults() {
  std::vector<FindingKind> kinds(std::begin(arithmeticFaults), std::end(arithmeticFaults));
  for (const auto& [kind, text] : writtenFaults)
    kinds.push_back(kind);
  return kinds;
}

Kernel generateKernel(std::uint64_t seed, std::optional<FindingKind> fault) {
  return KernelMaker(seed).make(fault);
}

} // namespace cureduce::generated
