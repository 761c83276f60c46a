#include "kernel/case/symbols.h"
#include "tests/capture/support.h"

namespace cureduce {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using CapturedCase = CaptureTest;

TEST_F(CapturedCase, NamesTheUsersSourceAndHoldsTheLaunch) {
  EXPECT_THAT(caseOf("add"),
              AllOf(HasSubstr(kernels.string()), HasSubstr("kernel = \"add\""),
                    HasSubstr("block = 32"), HasSubstr("arch = \"sm_90\""), HasSubstr("n = 30")));
  EXPECT_EQ(verdict(), "agrees");
}

TEST_F(CapturedCase, FollowsThePointersOfAStruct) {
  EXPECT_THAT(caseOf("struct"), AllOf(HasSubstr("shift = 2"), HasSubstr("0.5, 1.5")));
}

TEST_F(CapturedCase, TakesTheMemberOfAUnionThatHasAllItsPointers) {
  EXPECT_THAT(caseOf("union"), AllOf(HasSubstr("both"), Not(HasSubstr("padded"))));
  EXPECT_EQ(verdict(), "agrees");
}

TEST_F(CapturedCase, FollowsAPointerTable) {
  EXPECT_THAT(caseOf("table"), HasSubstr("within = \"rows.2\", offset = 128"));
  EXPECT_EQ(verdict(), "agrees");
}

TEST_F(CapturedCase, PartsATableFromTheDataInItsAllocation) {
  EXPECT_THAT(caseOf("table-in-pool"), HasSubstr("within = \"rows.0\", offset = 128"));
}

TEST_F(CapturedCase, KeepsOverlappingArgumentsInOneBuffer) {
  EXPECT_THAT(caseOf("overlap"), HasSubstr("in = { within = \"out\", offset = 128 }"));
}

TEST_F(CapturedCase, GivesEachArrayOfAPoolItsOwnBufferAndType) {
  EXPECT_THAT(caseOf("pool"), AllOf(Not(HasSubstr("within")), Not(HasSubstr("type ="))));
}

TEST_F(CapturedCase, KeepsAPointersAlignmentAndWhatLiesBeforeIt) {
  EXPECT_THAT(caseOf("unaligned"), HasSubstr("within = \"capturedBuffers.0\", offset = 4"));
  EXPECT_EQ(verdict(), "agrees");
}

TEST_F(CapturedCase, DoesNotCutOffWhatTheKernelReadsBeforeAnAlignedPointer) {
  EXPECT_THAT(caseOf("halo"), HasSubstr("offset = 256"));
  EXPECT_EQ(verdict(), "agrees");
}

TEST_F(CapturedCase, TellsTheEndOfOneAllocationFromTheStartOfTheNext) {
  EXPECT_THAT(caseOf("range"), HasSubstr("end = { within = \"begin\", offset = 256 }"));
}

TEST_F(CapturedCase, DoesNotPartTheTwoEndsOfARange) {
  EXPECT_THAT(caseOf("part-of-range"), HasSubstr("end = { within = \"begin\", offset = 256 }"));
}

TEST_F(CapturedCase, FollowsALongList) {
  EXPECT_THAT(caseOf("list"), HasSubstr("value = 39"));
  EXPECT_THAT(caseOf("list-in-array"), HasSubstr("offset = 624"));
}

TEST_F(CapturedCase, HoldsTheGlobalsThatTheKernelUses) {
  EXPECT_THAT(caseOf("globals"), AllOf(HasSubstr("weights = "), HasSubstr("offsets = ")));
}

TEST_F(CapturedCase, KeepsAnOverrunOutOfBounds) {
  caseOf("overrun");
  EXPECT_EQ(verdict(), "undefined");
}

TEST_F(CapturedCase, HasNullForAnUnusedPointerToTheHost) {
  EXPECT_THAT(caseOf("unused-host-pointer"), HasSubstr("in = \"null\""));
}

TEST_F(CapturedCase, IsRefusedWhereTheKernelNeedsWhatItCannotHold) {
  expectRefusal(capture("--launch 1", "start host-pointer"), 2, "in points to no allocation");
  expectRefusal(capture("--launch 1", "start integer"), 2, "address holds an address");
  expectRefusal(capture("--launch 1", "start cluster"), 2, "a multiple of the cluster");
}

TEST_F(CapturedCase, DescribesTensorMapsAndTextures) {
  const std::string text = caseOf("described");
  for (const char* part : {"tensor_map = {", "dims = [8, 4", "strides = [32", "box = [4, 2",
                           "texture = {", "size = [2, 2", "filter = \"linear\"", "9"})
    EXPECT_THAT(text, HasSubstr(part));
  EXPECT_EQ(verdict(), "agrees");
}

TEST_F(CapturedCase, HoldsWhatTheKernelAheadOfAnEarlyLaunchWrites) {
  capture("--launch first-wrong", "start overlapping");
  EXPECT_THAT(readFile(playground / "case/case.toml"), HasSubstr("earlier_writes = { in = "));
  EXPECT_EQ(verdict(), "undefined");
}

TEST_F(CapturedCase, IsTheSameThroughEachOfTheDriversCalls) {
  const std::string plain = caseOf("add");
  EXPECT_EQ(caseOf("packed"), plain);
  EXPECT_EQ(caseOf("handle"), plain);
  EXPECT_THAT(caseOf("cooperative"), HasSubstr("cooperative = true"));
  EXPECT_THAT(caseOf("cooperative-ex"), HasSubstr("cooperative = true"));
}

TEST(VariableName, IsTheSameForEachOfNvccsSymbols) {
  const std::string file = "1f8402f9_8_kinds_cu_dv";
  const std::string internal = "_ZN32_INTERNAL_" + file;
  EXPECT_EQ(variableNameOf("table"), "table");
  EXPECT_EQ(variableNameOf("_ZN1n2nvE"), "n::nv");
  EXPECT_EQ(variableNameOf(internal + "1n2nvE"), "n::nv");
  EXPECT_EQ(variableNameOf(internal + "34_GLOBAL__N__" + file + "2avE"), "av");
  EXPECT_EQ(variableNameOf("__nv_static_23__" + file + "_sv"), "sv");
  EXPECT_EQ(variableNameOf("__nv_static_23__" + file + "_" + internal + "1n2nvE"), "n::nv");
}

} // namespace
} // namespace cureduce
