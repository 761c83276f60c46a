// Each limit of docs/limits.md, passed by far, through the real program.

#include "support/limits.h"

#include "oracle/emulator/outcome.h"
#include "tests/helpers/playground.h"

#include <llvm/Support/Compiler.h>

namespace cureduce {
namespace {

using testing::HasSubstr;

std::string repeated(std::string_view text, std::size_t count) {
  std::string all;
  while (count-- > 0)
    all += text;
  return all;
}

/// One line for each number below `count`, where {0} is that number and {1} the next.
std::string numbered(std::string_view line, std::size_t count) {
  std::string all;
  for (std::size_t number = 0; number < count; ++number)
    all += fmt::format(fmt::runtime(line), number, number + 1) + "\n";
  return all;
}

std::string nested(std::string_view opening, std::string_view core, std::size_t depth) {
  return repeated(opening, depth) + std::string(core) + repeated(")", depth);
}

struct Sample {
  /// Stands before the kernel.
  std::string head;
  std::string body;
  std::string parameters = "int* p";
  std::string launch = "grid = 1\nblock = 1";
  std::string arguments = "p = { count = 4 }";
  /// A shell line that adds files.
  std::string setUp = "true";
};

/// The caps make a limit that is not enforced fail its test, and spare the machine.
Invocation run(const Sample& sample, std::string_view command) {
  const Playground playground;
  playground.addCase(".",
                     fmt::format("{}\n__global__ void k({}) {{ {} }}\n", sample.head,
                                 sample.parameters, sample.body),
                     fmt::format("[compile]\ncompiler = 'nvrtc'\n[launch]\n{}\n[args]\n{}\n",
                                 sample.launch, sample.arguments));
  // AddressSanitizer maps terabytes.
  const char* caps = LLVM_ADDRESS_SANITIZER_BUILD ? "ulimit -t 120" : "ulimit -t 30 -v 4000000";
  return playground.shell(fmt::format("{} && {} && cureduce {}", sample.setUp, caps, command));
}

struct Excess {
  const char* name;
  Limit limit;
  /// A function, as the texts are long.
  Sample (*sample)();
};

std::ostream& operator<<(std::ostream& out, const Excess& excess) { return out << excess.name; }

const std::vector<Excess> inSource = {
    {"LongSource", limits::sourceFile, [] { return Sample{.setUp = "truncate -s 3G kernel.cu"}; }},
    {"LongHeader", limits::sourceFile,
     [] { return Sample{.head = "#include \"a.h\"", .setUp = "truncate -s 3G a.h"}; }},
    {"RepeatedHeader", limits::sourceText,
     [] {
       return Sample{.head = repeated("#include \"a.h\"\n", 1000),
                     .setUp = "printf '/*%9999999s*/' > a.h"};
     }},
    {"DoublingName", limits::sourceText,
     [] { return Sample{"#define P(a, b) a##b\n#define D(x) P(x, x)", nested("D(", "a", 60)}; }},
    {"DoublingMacro", limits::tokens,
     [] { return Sample{"#define D(x) x x", nested("D(", "1", 60)}; }},
    {"DoublingEmptyMacro", limits::tokens,
     [] { return Sample{"#define M0\n" + numbered("#define M{1} M{0} M{0}", 60), "M60"}; }},
    {"SourceThatIncludesItself", limits::includeDepth,
     [] { return Sample{"#include \"kernel.cu\""}; }},
    {"Brackets", limits::brackets, [] { return Sample{.body = nested("(", "1", 100'000)}; }},
    {"Operators", limits::operators,
     [] { return Sample{.body = repeated("*p + ", 100'000) + "1;"}; }},
    {"ElseIf", limits::branches,
     [] { return Sample{.body = repeated("if (*p) {} else ", 20'000) + ";"}; }},
    {"DeepTemplate", limits::templateDepth,
     [] { return Sample{"template <int N> struct A : A<N + 1> {};", "A<0> a;"}; }},
    {"BroadTemplate", limits::instantiations,
     [] {
       return Sample{
           "template <int D, long N> struct A { A<D - 1, 2 * N> a; A<D - 1, 2 * N + 1> b; };\n"
           "template <long N> struct A<0, N> {};",
           "*p = sizeof(A<40, 0>);"};
     }},
    {"LongConstant", limits::constantSteps,
     [] {
       return Sample{"constexpr int f(int n) { while (n) {;;;;;;;;} return 0; }",
                     "constexpr int a = f(1);"};
     }},
    {"DeepConstant", limits::constantDepth,
     [] {
       return Sample{"constexpr int f(int n) { return f(n + 1); }", "constexpr int a = f(1);"};
     }},
    {"Parameters", limits::parameterBytes,
     [] { return Sample{.head = "struct S { char a[1L << 33]; };", .parameters = "S p"}; }},
    {"Global", limits::globalBytes,
     [] { return Sample{"__device__ int a[1L << 31] = {1};", "*p = a[1];"}; }},
    {"WideMacro", limits::clangMemory,
     [] {
       return Sample{"#define F(x)" + repeated(" x", 50'000), "F(" + repeated("a ", 50'000) + ")"};
     }},
    {"DeepCondition", limits::clangStack,
     [] { return Sample{"#if " + nested("(", "1", 900'000) + "\n#endif"}; }},
};

const std::vector<Excess> inCaseFile = {
    {"LongFile", limits::caseFile, [] { return Sample{.setUp = "truncate -s 3G case.toml"}; }},
    {"Values", limits::values,
     [] { return Sample{.arguments = "p = [" + repeated("1,", 3'000'000) + "]"}; }},
    {"DeepList", limits::valueDepth,
     [] { return Sample{.arguments = "p = " + repeated("[", 100'000)}; }},
    {"DeepKey", limits::valueDepth,
     [] { return Sample{.arguments = repeated("p.", 1'000'000) + "p = 1"}; }},
    {"Flags", limits::flagBytes,
     [] {
       return Sample{.arguments = "[oracle]\nkind = 'differential'\nother_flags = '" +
                                  repeated("-G ", 100'000) + "'"};
     }},
    {"Buffers", limits::buffers,
     [] {
       return Sample{.parameters = "int** p",
                     .arguments = "p = [" + repeated("[],", limits::buffers.most) + "]"};
     }},
    {"Element", limits::elementBytes,
     [] {
       return Sample{.head = "struct S { char a[1 << 30]; };",
                     .parameters = "S* p",
                     .arguments = "p = { count = 1, fill = 1 }"};
     }},
    {"OneBuffer", limits::oneBuffer,
     [] { return Sample{.arguments = "p = { count = 7_000_000_000, fill = 1 }"}; }},
    {"OneDataFile", limits::oneBuffer,
     [] {
       return Sample{.arguments = "p = { file = 'a.bin' }", .setUp = "truncate -s 25G a.bin"};
     }},
    {"BuffersTogether", limits::bufferBytes,
     [] {
       return Sample{.parameters = "int** p",
                     .arguments =
                         "p = [" + repeated("{ count = 6_000_000_000, fill = 1 },", 12) + "]"};
     }},
    {"Runs", limits::runs, [] { return Sample{.arguments = "[oracle]\nruns = 1_000_001"}; }},
    {"GridWidth", limits::gridWidth,
     [] { return Sample{.launch = "grid = 0x80000000\nblock = 1"}; }},
    {"GridHeight", limits::gridHeight,
     [] { return Sample{.launch = "grid = [1, 65536]\nblock = 1"}; }},
    {"Block", limits::blockThreads, [] { return Sample{.launch = "grid = 1\nblock = [41, 25]"}; }},
    {"Cluster", limits::clusterBlocks,
     [] { return Sample{.launch = "grid = 17\nblock = 1\ncluster = 17"}; }},
    {"BlockDepth", limits::blockDepth,
     [] { return Sample{.launch = "grid = 1\nblock = [1, 1, 65]"}; }},
    {"DynamicShared", limits::dynamicShared,
     [] { return Sample{.launch = "grid = 1\nblock = 1\nshared_bytes = 232449"}; }},
};

const std::vector<Excess> inRun = {
    {"Threads", limits::threads,
     [] { return Sample{.launch = "grid = [0x7fffffff, 65535]\nblock = 1024"}; }},
    {"Objects", limits::objects,
     [] { return Sample{.body = "for (int i = 0; i < 1 << 30; ++i) free(malloc(1));"}; }},
    {"SharedArray", limits::sharedBytes,
     [] { return Sample{.body = "__shared__ int a[1 << 28]; a[*p] = 1;"}; }},
    {"SharedVariables", limits::sharedVariables,
     [] {
       return Sample{
           .body = numbered("__shared__ int a{0}; a{0} = 1;", limits::sharedVariables.most + 1)};
     }},
    {"LocalArray", limits::stackBytes, [] { return Sample{.body = "int a[1 << 28]; a[*p] = 1;"}; }},
    {"Recursion", limits::callDepth,
     [] {
       return Sample{"__device__ int f(int n) { return n < 0 ? 0 : f(n + 1) ^ n; }", "*p = f(*p);"};
     }},
    {"Heap", limits::heapBytes, [] { return Sample{.body = "free(malloc(1L << 40));"}; }},
};

class InputPastALimit : public testing::TestWithParam<Excess> {};
INSTANTIATE_TEST_SUITE_P(LimitsOfSource, InputPastALimit, testing::ValuesIn(inSource),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(LimitsOfCaseFile, InputPastALimit, testing::ValuesIn(inCaseFile),
                         testing::PrintToStringParamName());

TEST_P(InputPastALimit, IsRefusedByName) {
  const Invocation check = run(GetParam().sample(), "check .");
  EXPECT_EQ(check.status, 2);
  EXPECT_THAT(check.err, HasSubstr("the limit of " + GetParam().limit.text()));
}

class RunPastALimit : public testing::TestWithParam<Excess> {};
INSTANTIATE_TEST_SUITE_P(LimitsOfRun, RunPastALimit, testing::ValuesIn(inRun),
                         testing::PrintToStringParamName());

TEST_P(RunPastALimit, IsUnsupported) {
  const Invocation check = run(GetParam().sample(), "check .");
  EXPECT_EQ(check.status, 1) << check.err;
  EXPECT_THAT(check.out, testing::StartsWith("unsupported"));
  EXPECT_THAT(check.out, HasSubstr(GetParam().limit.passed()));
}

TEST(Limits, EveryCommandRefusesAlike) {
  const Sample sample{.head = "#include \"a.h\"", .setUp = "truncate -s 17M a.h"};
  for (const char* command : {"reduce . -j1", "init kernel.cu -o new.toml", "queue add . -j1",
                              "run . --on reference -o out"}) {
    const Invocation refused = run(sample, command);
    EXPECT_EQ(refused.status, 2) << command;
    EXPECT_THAT(refused.out + refused.err, HasSubstr("a.h: " + limits::sourceFile.passed()));
  }
}

TEST(Limits, TheQueueTakesTheNextCaseAfterOneThatEndedItsWorker) {
  const Invocation added =
      run({.setUp = "mkdir a b && cp case.toml kernel.cu a && mv case.toml kernel.cu b && "
                    "echo '#include \"a.h\"' >> a/kernel.cu && truncate -s 17M a/a.h"},
          "queue add a b -j1 > /dev/null; cureduce queue list --json");
  std::multiset<std::string> states;
  for (const auto entries = added.json()["entries"]; const auto& entry : entries)
    states.insert(entry["state"].get<std::string>());
  EXPECT_THAT(states, testing::ElementsAre("failed", "queued"));
}

TEST(Limits, AStrangersDataFileHasALowerOne) {
  const Invocation added = run(
      {.arguments = "p = { file = 'a.bin' }", .setUp = "truncate -s 2G a.bin"}, "queue add . -j1");
  EXPECT_EQ(added.status, 2);
  EXPECT_THAT(added.out + added.err, HasSubstr(limits::untrustedFile.passed()));
}

TEST(Limits, AnEndlessCaseFileIsNotRead) {
  EXPECT_THAT(run({}, "check /dev/zero").err, HasSubstr("no plain file"));
}

TEST(Limits, ALongRunStopsAtMaxSteps) {
  const Invocation check =
      run({.body = "for (long i = 0; i >= 0; ++i) *p = i;"}, "check . --max-steps 100000");
  EXPECT_EQ(check.status, 1);
  EXPECT_THAT(check.out, HasSubstr("not ended after 100000 steps; raise --max-steps"));
}

TEST(Limits, InitEndsOnTypesThatAllPointToEachOther) {
  const Sample sample{.head = "struct S0 {};\n" + numbered("struct S{1} {{ S{0} *a, *b; }};", 60) +
                              "struct Empty { int a[0]; };",
                      .parameters = "S60 p, Empty* q"};
  EXPECT_EQ(run(sample, "init kernel.cu -o new.toml").status, 0);
}

TEST(Limits, ASourceJustWithinThemIsJudged) {
  using namespace limits;
  const Sample sample{.head =
                          "template <int N> struct A : A<N - 1> {}; template <> struct A<0> {};\n"
                          "struct S { char a[" +
                          fmt::to_string(parameterBytes.most - 8) +
                          "]; };\n"
                          "__device__ int f(int n) { return n == 0 ? 0 : f(n - 1) ^ n; }",
                      .body = fmt::format("A<150> a; p[1] = f(*p + {});", callDepth.most - 2) +
                              "p[2] = " + nested("(", "*p", brackets.most - 1) + ";" +
                              "p[3] = " + repeated("s.a[0] ^ ", operators.most / 3 - 1) + "1;" +
                              repeated("if (p[2]) {} else ", branches.most - 1) + ";",
                      .parameters = "int* p, S s",
                      .arguments = "p = { count = 4 }\ns = {}"};
  const Invocation check = run(sample, "check .");
  EXPECT_EQ(check.status, 0) << check.out << check.err;
}

TEST(Limits, ALaunchJustWithinThemIsJudged) {
  for (const char* launch :
       {"grid = [1, 65535]\nblock = 1", "grid = 1\nblock = [16, 1, 64]\nshared_bytes = 232448"}) {
    const Invocation check = run({.body = "*p = 1;", .launch = launch}, "check .");
    EXPECT_EQ(check.status, 0) << check.out << check.err;
  }
}

TEST(Limits, EachHasATestAndARowInTheDocs) {
  // The first is too long to wait for, so tests/frontend/budget_test.cpp passes a shorter one. The
  // others are no limits of `check`.
  std::set<std::string> tested{limits::clangSeconds.text(), limits::untrustedFile.text(),
                               limits::recordedBytes.text()};
  for (const auto* table : {&inSource, &inCaseFile, &inRun})
    for (const Excess& excess : *table)
      tested.insert(excess.limit.text());
  EXPECT_EQ(tested.size(), llvm::StringRef(readFile("support/limits.h")).count("constexpr Limit "));

  tested.insert(Limit{emulator::Options{}.maxSteps, "steps"}.text());
  std::set<std::string> stated;
  for (const std::string page = readFile("docs/limits.md");
       llvm::StringRef row : llvm::split(page, '\n'))
    if (row.consume_front("| ") && llvm::isDigit(row.front()))
      stated.insert(row.split(" |").first.str());
  EXPECT_EQ(stated, tested);
}

} // namespace
} // namespace cureduce
