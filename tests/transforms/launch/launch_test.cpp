#include "kernel/case_file/case_file.h"
#include "kernel/case_file/case_writer.h"
#include "tests/transforms/harness.h"

namespace cureduce::transforms::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

constexpr std::string_view declarations = R"(struct Params { int gain; short* rows; };
struct Pair { char tag; int value; };
__constant__ int table[2];
__constant__ int unset;
)";

/// For each edit, the lines of the case file that it changes; or, where it only removes lines,
/// those, after a minus.
std::vector<std::string> changes(std::string_view transform, std::string_view parameters,
                                 const std::string& tables) {
  Example example(fmt::format("{}__global__ void k({}) {{}}", declarations, parameters));
  const TemporaryFolder folder;
  writeFile(folder.path() / "kernel.cu", "");
  writeFile(folder.path() / "case.toml", "source = 'kernel.cu'\n" + tables);
  const Signature signature = sharedFrontend().parse(example.kernelCase).signature();
  const CaseFile file(folder.path());
  Case& before = example.kernelCase;
  before.launch = file.outline().launch;
  before.compile.flags = file.outline().compile.flags;
  file.readValues(before, signature);

  const auto linesOnlyIn = [&](const Case& one, const Case& other) {
    const std::string text = filesOf(one, signature).at("case.toml");
    const std::string otherText = filesOf(other, signature).at("case.toml");
    std::vector<std::string> lines;
    for (const llvm::StringRef line : llvm::split(text, '\n'))
      if (line.contains('=') && !llvm::is_contained(llvm::split(otherText, '\n'), line))
        lines.push_back(line.str());
    return llvm::join(lines, "; ");
  };
  std::vector<std::string> results;
  for (const Edit& edit : editsOf(transform, example)) {
    const Case after = applyEdit(before, edit);
    const std::string added = linesOnlyIn(after, before);
    results.push_back(added.empty() ? "-" + linesOnlyIn(before, after) : added);
  }
  return results;
}

std::vector<std::string> launches(std::string_view transform, const std::string& launch) {
  return changes(transform, "", "launch = { " + launch + " }");
}

const std::string oneThread = "launch = { grid = 1, block = 1 }\n";

std::vector<std::string> values(std::string_view transform, std::string_view parameter,
                                const std::string& value) {
  return changes(transform, parameter, oneThread + "args.x = " + value);
}

TEST(ShrinkLaunch, TriesOneThreadFirstThenAWarpThenHalves) {
  EXPECT_THAT(launches("shrink-launch", "grid = 31, block = 256"),
              ElementsAre("grid = 1; block = 1", "grid = 1", "grid = 16", "block = 1", "block = 32",
                          "block = 128"));
  EXPECT_THAT(launches("shrink-launch", "grid = 1, block = 1"), IsEmpty());
}

TEST(ShrinkLaunch, DropsDimensionsAndCooperation) {
  EXPECT_THAT(launches("shrink-launch", "grid = 1, block = [2, 4], cooperative = true"),
              ElementsAre("block = 1", "block = 2", "block = [2, 2]", "block = [2, 3]",
                          "block = [1, 4]", "block = 8", "-cooperative = true"));
}

TEST(ShrinkSharedMemory, TriesNoneThenLess) {
  EXPECT_THAT(launches("shrink-shared-memory", "grid = 1, block = 1, shared_bytes = 1024"),
              ElementsAre("-shared_bytes = 1024", "shared_bytes = 64", "shared_bytes = 512"));
  EXPECT_THAT(launches("shrink-shared-memory", "grid = 1, block = 1"), IsEmpty());
}

TEST(ShortenBuffer, KeepsTheFirstElements) {
  EXPECT_THAT(
      values("shorten-buffer", "int* x", "{ count = 4, fill = 'iota' }"),
      ElementsAre("x = { count = 1 }", "x = { values = [0, 1] }", "x = { values = [0, 1, 2] }"));
  EXPECT_THAT(values("shorten-buffer", "int* x", "{ count = 1000 }"),
              ElementsAre("x = { count = 1 }", "x = { count = 62 }", "x = { count = 512 }"));
  EXPECT_THAT(values("shorten-buffer", "int* x", "[5]"), IsEmpty());
}

TEST(ShortenBuffer, ReachesIntoStructsAndPointerTables) {
  EXPECT_THAT(values("shorten-buffer", "Params x", "{ gain = 3, rows = [1, 2] }"),
              ElementsAre("x = { fields = { gain = 3, rows = { values = [1] } } }"));
  EXPECT_THAT(
      values("shorten-buffer", "int** x", "['null', { count = 2 }]"),
      ElementsAre("x = { values = [\"null\"] }", "x = { values = [\"null\", { count = 1 }] }"));
}

TEST(ZeroElements, TriesAllThenHalvesThenEach) {
  EXPECT_THAT(values("zero-elements", "int* x", "[1, 2, 3, 4]"),
              ElementsAre("x = { count = 4 }", "x = { values = [1, 2, 0, 0] }",
                          "x = { values = [0, 0, 3, 4] }", "x = { values = [1, 2, 3, 0] }",
                          "x = { values = [1, 2, 0, 4] }", "x = { values = [1, 0, 3, 4] }",
                          "x = { values = [0, 2, 3, 4] }"));
  EXPECT_THAT(values("zero-elements", "int* x", "{ count = 8 }"), IsEmpty());
}

TEST(ZeroElements, TreatsEachMemberAsANumber) {
  EXPECT_THAT(values("zero-elements", "Pair* x", "[{ tag = 1, value = 2 }]"),
              ElementsAre("x = { count = 1 }", "x = { values = [{ tag = 1 }] }",
                          "x = { values = [{ value = 2 }] }"));
}

TEST(ZeroElements, ProposesFewEditsForALongBuffer) {
  EXPECT_THAT(values("zero-elements", "int* x", "{ count = 5000, fill = 'iota' }"),
              SizeIs(1 + 2 + 4 + 16));
}

TEST(SimplifyValue, TriesZeroAndOneAndThenSmaller) {
  EXPECT_THAT(values("simplify-value", "int x", "0x1234"),
              ElementsAre("x = 0", "x = 1", "x = 72", "x = 52"));
  EXPECT_THAT(values("simplify-value", "int x", "-12"),
              ElementsAre("x = 0", "x = 1", "x = -1", "x = -3", "x = -6", "x = 12"));
  EXPECT_THAT(values("simplify-value", "float x", "-6.5"),
              ElementsAre("x = 0.0", "x = 1.0", "x = 6.5", "x = -4.0", "x = -6.0"));
  EXPECT_THAT(values("simplify-value", "bool x", "true"), ElementsAre("x = false"));
  EXPECT_THAT(values("simplify-value", "int x", "0"), IsEmpty());
}

TEST(SimplifyValue, ReachesMembersAndTheFewNumbersOfABuffer) {
  EXPECT_THAT(values("simplify-value", "Params x", "{ gain = 1, rows = [0, 2] }"),
              ElementsAre("x = { fields = { gain = 0, rows = { values = [0, 2] } } }",
                          "x = { fields = { gain = 1, rows = { values = [0, 1] } } }"));
  EXPECT_THAT(values("simplify-value", "int* x", "{ count = 17, fill = 2 }"), IsEmpty());
}

TEST(DropSettings, EachGoesByItself) {
  const std::string tables = oneThread + "compile.flags = ['-G', '--restrict']\nargs.x = "
                                         "[1]\nglobals.table = [1, 2]\noracle.outputs = ['x']";
  EXPECT_THAT(changes("drop-flag", "int* x", tables),
              ElementsAre("flags = [\"--restrict\"]", "flags = [\"-G\"]"));
  EXPECT_THAT(changes("drop-global-value", "int* x", tables),
              ElementsAre("-table = { values = [1, 2] }"));
  EXPECT_THAT(changes("drop-outputs", "int* x", tables), ElementsAre("-outputs = [\"x\"]"));
  EXPECT_THAT(changes("zero-elements", "int* x", tables), Contains("table = { values = [1, 0] }"));
  for (const char* transform : {"drop-flag", "drop-global-value", "drop-outputs"})
    EXPECT_THAT(changes(transform, "", oneThread), IsEmpty());
}

TEST(SeparateBuffers, GivesEachPointerThePartUpToTheNext) {
  const auto separated = [](const std::string& others) {
    return changes("separate-buffers", "int* a, int* b, int* c",
                   oneThread + "[args]\na = { values = [1, 2, 3, 4] }\n" + others);
  };
  EXPECT_THAT(separated("b = { within = 'a', offset = 12 }\nc = { within = 'a', offset = 4 }"),
              ElementsAre("a = { values = [1] }; b = { values = [4] }; c = { values = [2, 3] }"));
  EXPECT_THAT(separated("b = { within = 'a', offset = 8 }\nc = { within = 'a', offset = 8 }"),
              ElementsAre("a = { values = [1, 2] }; b = { values = [3, 4] }; "
                          "c = { within = \"b\", offset = 0 }"));
  EXPECT_THAT(separated("b = { within = 'a' }\nc = { within = 'a', offset = 16 }"), IsEmpty());
}

} // namespace
} // namespace cureduce::transforms::test
