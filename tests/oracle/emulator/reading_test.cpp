#include "tests/oracle/emulator/harness.h"

namespace cureduce::emulator {
namespace {

using testing::HasSubstr;

TEST(Reading, EvaluatesConstantExpressionsAndEveryKindOfNumber) {
  EXPECT_EQ(
      resultOf({"st.u32 [out], 1 << (2 + 1) | 0b11; st.u32 [out + 4 * (3 - 2)], -010;\n"
                "st.f32 [out+8], 0f3F800000; st.f32 [out+12], -2.5e-1; add.u32 r0, WARP_SZ, ~0U;\n"
                "add.s64 d0, out, 20; st.u32 [d0+-4], r0; /* st.u32 [out], 0; */"},
               5),
      (Words{11, 0xfffffff8, 0x3f800000, 0xbe800000, 31}));
}

// The values are those that ptxas gives.
TEST(Reading, TellsSignedConstantsFromUnsignedOnes) {
  const std::pair<std::string, std::uint32_t> rows[] = {{"-1 >> 60", 0xffffffff},
                                                        {"-1U >> 60", 15},
                                                        {"~0 >> 60", 15},
                                                        {"0xFFFFFFFFFFFFFFFF >> 60", 15},
                                                        {"(.u64)-1 >> 60", 15},
                                                        {"(.s64)~0 >> 60", 0xffffffff},
                                                        {"(-1 << 1U) >> 60", 0xffffffff},
                                                        {"(-8 / 2U) >> 60", 7},
                                                        {"7 / -2", 0xfffffffd},
                                                        {"-7 % 4", 1},
                                                        {"7 % 4 - 5 < 0", 0},
                                                        {"-1 < 0", 1},
                                                        {"-1 < 0U", 0},
                                                        {"0 ? 5 : 0 ? 6 : 7", 7}};
  for (const auto& [expression, value] : rows)
    EXPECT_EQ(resultOf({"st.u32 [out], " + expression + ";"}, 1), Words{value}) << expression;
}

TEST(Reading, EndsNoStatementWithinATextOrAComment) {
  EXPECT_EQ(resultOf({.body = ".pragma \"a;b\"; ld.u32 r0, [g+4]; st.u32 [out], r0;",
                      .prelude = ".global .u32 g[] = {1, /* ; */ 2};"},
                     1),
            Words{2});
}

TEST(Reading, SkipsTheAttributesOfVariablesAndFunctions) {
  EXPECT_EQ(resultOf({.body = "call f; ld.u32 r0, [g]; st.u32 [out], r0;",
                      .prelude = ".global .attribute(.unified(19, 95)) .u32 g = 3;"
                                 ".func .attribute(.unified(1, 2)) f .abi_preserve 8 { ret; }"},
                     1),
            Words{3});
}

TEST(Reading, KeepsAVariableOfAFunctionApartFromTheModulesOfThatName) {
  EXPECT_EQ(resultOf({.body = "{ .global .u32 g = 1; } ld.u32 r0, [g]; st.u32 [out], r0;",
                      .prelude = ".global .u32 g = 2;"},
                     1),
            Words{2});
}

TEST(Reading, PaysOnlyForTheRegistersThatAreUsed) {
  EXPECT_EQ(
      resultOf({".reg .b32 a<4000000000>; mov.u32 a3999999999, 6; st.u32 [out], a3999999999;"}, 1),
      Words{6});
}

TEST(Reading, KeepsLabelsAndRegistersWithinTheirBraces) {
  const std::string block =
      "{ .reg .b32 t; mov.u32 t, 5; bra L; mov.u32 t, 0; L: add.u32 r0, r0, t; }";
  EXPECT_EQ(
      resultOf({"mov.u32 r0, 0;" + block + block + "add.u32 r0, r0, t; st.u32 [mine], r0;", 2}, 2),
      (Words{10, 11}));
}

TEST(Reading, ExtendsASignedLoadToItsRegister) {
  EXPECT_EQ(
      resultOf({.body = "ld.s8 h0, [out]; cvt.u32.u16 r0, h0; ld.u8 r1, [out]; cvt.s8.s32 r2, r1;"
                        "st.v4.u32 [out], {r0, r1, r2, 7};",
                .input = {0x80}},
               4),
      (Words{0xff80, 0x80, 0xffffff80, 7}));
}

TEST(Reading, PassesTheCarryAndHonoursNegatedPredicates) {
  EXPECT_EQ(
      resultOf({"add.cc.u32 r0, -1, 2; addc.u32 r1, 4, 0; setp.eq.u32 p0|p1, t, 1;"
                "setp.eq.and.u32 p2, t, 0, !p0; @p2 st.u32 [out], r1; @!p1 st.u32 [out+4], 9;"},
               2),
      (Words{5, 0}));
}

TEST(Reading, UnpacksIntoManyRegistersAndSinks) {
  EXPECT_EQ(
      resultOf({"mov.b64 {h0, _, h2, h3}, 0x0004000300020001; st.v4.u16 [out], {h3, h2, h0, h0};"},
               2),
      (Words{0x30004, 0x10001}));
}

TEST(Reading, InitialisesVariablesWithNumbersAndAddresses) {
  EXPECT_EQ(
      resultOf(
          {.body = "ld.global.u64 d0, [second]; ld.u32 r0, [d0]; ld.global.u64 d0, [bytes];"
                   "ld.u32 r1, [d0]; ld.const.u32 r2, [tail+4]; st.v4.u32 [out], {r0, r1, r2, 0};",
           .prelude =
               ".global .u32 table[] = {3, 4}; .global .u64 second = generic(table)+4;"
               ".const .align 4 .b8 tail[8] = {1}; .global .align 8 .u8 bytes[8] = {0xFF(table),"
               "0xFF00(table), 0xFF0000(table), 0xFF000000(table), 0xFF00000000(table),"
               "0xFF0000000000(table), 0xFF000000000000(table), 0xFF00000000000000(table)};"},
          3),
      (Words{4, 3, 0}));
}

TEST(Reading, GivesAGlobalTheValueThatTheCaseSets) {
  const Snippet snippet{.body = "ld.const.u32 r0, [_Z4gain]; st.u32 [out], r0;",
                        .prelude = ".const .u32 _Z4gain = 1;"};
  Module module = moduleOf(snippet);
  module.globalSymbols = {{"gain", "_Z4gain"}, {"unused", "gone"}};
  Inputs inputs = inputsOf(snippet);
  inputs.globals = {{.name = "gain", .size = 4, .content = Blob(Bytes{42})}, {.name = "unused"}};
  EXPECT_EQ(wordsOf(Program(module).run(inputs, {}), 1), Words{42});
}

TEST(Reading, SkipsDebugSectionsAndLocatesInlinedCodeAtItsCall) {
  EXPECT_EQ(
      findingsOf(
          {.body = ".loc 2 90 1, function_name $L__info_string0, inlined_at 1 17 3\t trap;",
           .prelude =
               ".file 2 \"not_kernel.cu\"\n.section .debug_str { $L__info_string0: .b8 95,90 }"}),
      "assertion:17");
}

TEST(Reading, RefusesAnUnknownInstructionOnlyWhenItIsReached) {
  for (const std::string instruction :
       {"frobnicate.u32 r0, r1", "ld.mmio.u32 r0, [out]", "tcgen05.fence::before_thread_sync r0"}) {
    const std::string body = "setp.eq.u32 p0, t, 1;\n@p0 " + instruction + ";";
    EXPECT_EQ(run({body, 1}).execution.end, End::Finished);
    const Outcome outcome = run({body, 2});
    EXPECT_EQ(outcome.execution.end, End::Unsupported);
    EXPECT_THAT(outcome.execution.detail, HasSubstr(instruction.substr(0, instruction.find(' '))));
    EXPECT_EQ(outcome.location.line, 2U);
  }
}

TEST(Reading, RefusesOperandsThatDoNotFitTheirInstruction) {
  for (const std::string instruction :
       {"ld.u32 {r0, r1, r2}, [out]", "ld.v4.u32 {r0, r1}, [out]", "st.u32 [out], 1, 2",
        "atom.cas.b32 r0, [out], 1", "atom.add.u32 {r0, r1}, [out], 1",
        "shfl.sync.b32 r0, t, 0, 0, 1", "vote.sync.any.pred p0, p1, 1, 1",
        "add.u32 {\"r0\", r1}, t, t", "ld.u32 r0, [\"x\"], 1",
        "ldmatrix.sync.aligned.m8n8.x2.b16 {r0}, [out]",
        "wmma.load.c.sync.aligned.row.m1n32k1.f32 {r0}, [out]",
        "wmma.store.d.sync.aligned.row.m16n16k16.f32 [out], {r0}"})
    EXPECT_THAT(run({instruction + ";"}).execution.detail, HasSubstr("the instruction `"))
        << instruction;
}

TEST(Reading, RefusesAFunctionWhoseNamesItCouldMistake) {
  EXPECT_THAT(run({"bra L; L: L:"}).execution.detail, HasSubstr("`L`, which is defined twice"));
  EXPECT_THAT(run({"bra L; { L: frobnicate } ;"}).execution.detail, HasSubstr("never closed"));
  EXPECT_THAT(
      run({.body = "{ .param .b64 a; call f, (a); }", .prelude = ".func f(.reg .b64 x) { ret; }"})
          .execution.detail,
      HasSubstr("`x`, which is no `.param`"));
  EXPECT_THAT(run({.prelude = ".address_size 32"}).execution.detail, HasSubstr("64 bits"));
}

TEST(Reading, RefusesAnEndlessChainOfInitialisers) {
  std::string chain = ".global .u64 g0;";
  for (int link = 1; link <= 2000; ++link)
    chain += fmt::format(".global .u64 g{} = g{};", link, link - 1);
  EXPECT_THAT(run({.body = "mov.u64 d0, g2000;", .prelude = chain}).execution.detail,
              HasSubstr("a chain of more than 1000 variables"));
}

TEST(Reading, NamesAFunctionOrARegisterThatItLacks) {
  EXPECT_THAT(
      run({.body = "call _Z4gonev;", .prelude = ".extern .func _Z4gonev();"}).execution.detail,
      HasSubstr("gone()"));
  EXPECT_THAT(run({"mov.u32 r0, %pm3;"}).execution.detail, HasSubstr("%pm3"));
}

TEST(Reading, SurvivesEveryCutAndEveryLostCharacterOfAModule) {
  const Snippet snippet{
      .body = ".shared .u32 s[2]; .local .u32 v; { .param .b32 a; st.param.b32 [a], t; call (a), "
              "f, (a); }"
              "setp.eq.u32 p0, t, 0; @!p0 bra L; ld.v2.u32 {r0, r1}, [s]; T: .branchtargets L; "
              "brx.idx t, T;"
              "L: atom.cas.b32 r0, [out], 1, 2; shfl.sync.up.b32 r1|p1, r0, 1, 0, -1; bar.sync 0; "
              "st.local.u32 [v], g;",
      .prelude = ".global .u32 g[2] = {1, 2}; .func (.param .b32 y) f(.param .b32 x) { ret; }"};
  const Module whole = moduleOf(snippet);
  for (std::size_t at = 0; at < whole.ptx.rfind('}'); ++at) {
    Module module = whole;
    module.ptx.erase(at, 1);
    EXPECT_NO_THROW(Program(module).run(inputsOf(snippet), {.maxSteps = 1000}));
    module.ptx.resize(at);
    EXPECT_EQ(Program(module).run(inputsOf(snippet), {}).execution.end, End::Unsupported) << at;
  }
}

} // namespace
} // namespace cureduce::emulator
