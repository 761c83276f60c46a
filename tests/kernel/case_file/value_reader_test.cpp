#include "tests/helpers/case_folder.h"

namespace cureduce::test {
namespace {

using testing::ElementsAre;
using testing::EndsWith;

class CaseFileValues : public testing::Test, public CaseFolder {
protected:
  template <class Number>
  std::vector<Number> argument(const std::string& type, const std::string& value) const {
    return numbersIn<Number>(inputs("x = " + value, signatureOf({type + " x"})).parameters.at(0));
  }
  template <class Number>
  std::vector<Number> buffer(const std::string& type, const std::string& value) const {
    return numbersIn<Number>(inputs("x = " + value, signatureOf({type + " x"})).buffers.at(0));
  }
  std::string refusalOf(std::string_view arguments,
                        const std::vector<std::string>& parameters) const {
    return refusal([&] { inputs(arguments, signatureOf(parameters)); });
  }
};

TEST_F(CaseFileValues, ScalarsTakeTheTypeOfTheirParameter) {
  EXPECT_THAT(argument<int>("int", "-7"), ElementsAre(-7));
  EXPECT_THAT(argument<int>("int", "1e6"), ElementsAre(1000000));
  EXPECT_THAT(argument<float>("float", "3"), ElementsAre(3.0F));
  EXPECT_THAT(argument<double>("double", "-inf"), ElementsAre(-HUGE_VAL));
  EXPECT_THAT(argument<std::uint16_t>("half", "1.5"), ElementsAre(0x3e00));
  EXPECT_THAT(argument<std::uint16_t>("bfloat16", "1.5"), ElementsAre(0x3fc0));
  EXPECT_THAT(argument<std::uint8_t>("bool", "true"), ElementsAre(1));
  EXPECT_THAT(argument<unsigned>("Mode", "'Fast'"), ElementsAre(4));
  EXPECT_THAT(argument<unsigned>("Mode", "'Mode::Fast'"), ElementsAre(4));
  EXPECT_THAT(argument<std::uint64_t>("int*", "'null'"), ElementsAre(0));
}

TEST_F(CaseFileValues, WhatTomlLacksStandsInQuotes) {
  EXPECT_THAT(argument<std::uint64_t>("uint64", "'0xffffffffffffffff'"), ElementsAre(UINT64_MAX));
  EXPECT_THAT(argument<std::uint64_t>("__int128", "'-18446744073709551616'"),
              ElementsAre(0, UINT64_MAX));
  EXPECT_THAT(argument<unsigned>("float", "'-nan(0x1)'"), ElementsAre(0xff800001));
  EXPECT_THAT(refusalOf("x = 0xffffffffffffffff", {"uint64 x"}),
              EndsWith("put a number of 2^63 or more in quotes"));
  EXPECT_THAT(refusalOf("x = 18446744073709551615", {"uint64 x"}),
              EndsWith("put a number of 2^63 or more in quotes"));
}

TEST_F(CaseFileValues, BuffersComeInEveryForm) {
  EXPECT_THAT(buffer<int>("int*", "{ count = 3 }"), ElementsAre(0, 0, 0));
  EXPECT_THAT(buffer<short>("short*", "{ values = [1, -2, 1] }"), ElementsAre(1, -2, 1));
  EXPECT_THAT(buffer<short>("short*", "{ count = 3, values = [5] }"), ElementsAre(5, 0, 0));
  EXPECT_THAT(buffer<short>("short*", "[1, 2]"), ElementsAre(1, 2));
  EXPECT_THAT(buffer<float>("float*", "{ count = 2, fill = 0.5 }"), ElementsAre(0.5, 0.5));
  EXPECT_THAT(buffer<float>("float*", "{ count = 3, fill = 'iota' }"), ElementsAre(0, 1, 2));
  EXPECT_THAT(buffer<std::uint16_t>("void*", "{ type = 'half', values = [1] }"),
              ElementsAre(0x3c00));
  EXPECT_THAT(buffer<std::uint8_t>("void*", "{ values = [255, 1] }"), ElementsAre(255, 1));
  EXPECT_EQ(buffer<std::uint8_t>("uint8*", "{ count = 258, fill = 'iota' }").back(), 1);
}

TEST_F(CaseFileValues, RandomValuesNeverChange) {
  // The first outputs of SplitMix64 from the seed 0.
  EXPECT_THAT(buffer<std::uint64_t>("uint64*", "{ count = 2, random = { seed = 0 } }"),
              ElementsAre(0xe220a8397b1dcdaf, 0x6e789e6aa1b965f4));
  EXPECT_THAT(buffer<int>("int*", "{ count = 6, random = { seed = 1, min = -5, max = 5 } }"),
              ElementsAre(1, 3, 5, -1, -1, 3));
  EXPECT_THAT(buffer<float>("float*", "{ count = 2, random = { seed = 1, min = -1, max = 1 } }"),
              ElementsAre(0.133123145F, 0.491563529F));
}

TEST_F(CaseFileValues, StructsAreTablesOrLists) {
  EXPECT_THAT(
      buffer<int>("Pair*", "{ values = [{ second = 2 }, [3, 4], { fields = { first = 5 } }] }"),
      ElementsAre(0, 2, 3, 4, 5, 0));
  EXPECT_THAT(buffer<int>("Pair*", "{ values = [1, 2, 3, 4] }"), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(buffer<int>("Padded*", "{ count = 2, fill = 'iota' }"), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(argument<unsigned>("Flags", "{ fields = { low = 5, middle = -1, high = true } }"),
              ElementsAre(0x7fd));
  EXPECT_THAT(argument<unsigned>("Word", "{ fields = { real = 1 } }"), ElementsAre(0x3f800000));
}

TEST_F(CaseFileValues, EachPointerLeadsToABufferNamedAfterIt) {
  const Inputs result =
      inputs(R"(tail = { within = "params.rows", offset = 2 }
params = { fields = { gain = 3, rows = { count = 16 } } }
planes = { values = [{ count = 8 }, "null", { within = "arg2.0" }] }
list = { values = [{ next = { values = [{ next = { within = "list" } }] } }] })",
             signatureOf({"short* tail", "Params params", "float** planes", "Node* list"}));
  EXPECT_THAT(pointersIn(result),
              ElementsAre("tail@0 -> params.rows+2", "params@8 -> params.rows+0",
                          "planes@0 -> planes+0", "list@0 -> list+0", "planes@0 -> planes.0+0",
                          "planes@16 -> planes.0+0", "list@0 -> list.0.next+0",
                          "list.0.next@0 -> list+0"));
}

TEST_F(CaseFileValues, PositionsBecomeNames) {
  const Case result = read("[args]\narg0 = { count = 1 }\narg1 = 2\n[oracle]\noutputs = ['arg0']",
                           signatureOf({"int* out", "int n"}));
  EXPECT_THAT(result.arguments, ElementsAre(testing::Key("n"), testing::Key("out")));
  EXPECT_THAT(result.oracle.outputs, ElementsAre("out"));
}

TEST_F(CaseFileValues, GlobalsTakeTheSameForms) {
  const Signature signature = signatureOf(
      {}, {"float[3] weights", "int[2][2] dsp::grid", "int counter", "Pair pair", "int unset"});
  const Inputs result =
      bind(read("[globals]\nweights = { values = [0.25, 0.5] }\ngrid = { values = [1, 2, 3, 4] }\n"
                "counter = { values = [7] }\npair = { fill = 9 }",
                signature),
           signature);
  ASSERT_EQ(result.globals.size(), 4U);
  EXPECT_THAT(numbersIn<float>(result.globals[0]), ElementsAre(0.25, 0.5, 0));
  EXPECT_THAT(numbersIn<int>(result.globals[1]), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(numbersIn<int>(result.globals[2]), ElementsAre(7));
  EXPECT_THAT(numbersIn<int>(result.globals[3]), ElementsAre(9, 9));
}

TEST_F(CaseFileValues, TheOutlineNamesTheGlobalsThatMustThenExist) {
  const Signature signature = signatureOf({}, {"float[3] weights", "int a::n", "int b::n"});
  EXPECT_THAT(refusal([&] { read("[globals]\nn = 1", signature); }),
              EndsWith("this could be \"a::n\" or \"b::n\""));
  EXPECT_THAT(refusal([&] { read("[globals]\nweight = [1]", signature); }),
              EndsWith("did you mean 'weights'?"));
  EXPECT_THAT(CaseFile(path()).outline().globals, ElementsAre(testing::Key("weight")));
}

TEST_F(CaseFileValues, TheUsersAnswerIsAFileOrABuffer) {
  add("golden.bin", bytesOf<short>({1, 2}));
  const Signature signature = signatureOf({"short* out", "Params params"});
  const std::string start =
      "[args]\nout = { count = 2 }\nparams = { rows = { count = 1 } }\n[oracle]\nexpected = ";
  const Oracle oracle =
      read(start + "{ out = 'golden.bin', params.rows = { values = [3] } }", signature).oracle;
  EXPECT_THAT(oracle.expected.at("out").bytes(), ElementsAre(1, 0, 2, 0));
  EXPECT_THAT(oracle.expected.at("params.rows").bytes(), ElementsAre(3, 0));
  EXPECT_THAT(refusal([&] { read(start + "{ 'params.rows' = 'golden.bin' }", signature); }),
              EndsWith("golden.bin holds 2 elements of short, but 1 are needed"));
  EXPECT_THAT(refusal([&] { read(start + "{ uot = 'golden.bin' }", signature); }),
              EndsWith("the case has no buffer 'uot'; did you mean 'out'?"));
}

TEST_F(CaseFileValues, ATableWithoutANameOrAStrayLetterIsAnErrorAtItsLine) {
  for (const char* line : {"[{ n = 1 }]", "[=]", "[[,]]", "n = [1, é]"})
    EXPECT_THAT(refusalOf(line, {"int n"}), testing::StartsWith("case.toml:6: ")) << line;
}

TEST_F(CaseFileValues, AMissingOrSurplusArgumentIsNamed) {
  EXPECT_EQ(refusalOf("n = 1", {"int* out", "int n"}),
            "case.toml:5: args: k needs a value in [args] for out (int*)");
  EXPECT_EQ(refusalOf("frame = 1", {"int frames"}),
            "case.toml:6: args.frame: k has no such parameter; did you mean 'frames'?");
  EXPECT_EQ(refusalOf("n = 1\narg1 = 1", {"int n"}),
            "case.toml:7: args.arg1: k has no such parameter; the choices are n");
  EXPECT_EQ(refusalOf("n = 1\narg0 = 1", {"int n"}),
            "case.toml:7: args.arg0: the parameter n already has a value");
  EXPECT_EQ(refusalOf("x = { fields = { gian = 1 } }", {"Params x"}),
            "case.toml:6: args.x.fields.gian: Params has no such member; did you mean 'gain'?");
}

TEST_F(CaseFileValues, AValueOutOfRangeIsRefused) {
  EXPECT_EQ(refusalOf("x = 256", {"uint8 x"}),
            "case.toml:6: args.x: 256 does not fit unsigned char, which holds 0 to 255");
  EXPECT_EQ(refusalOf("x = [1,\n-1]", {"unsigned* x"}),
            "case.toml:7: args.x[1]: -1 does not fit unsigned int, which holds 0 to 4294967295");
  EXPECT_THAT(refusalOf("x = { middle = 64 }", {"Flags x"}),
              EndsWith("64 does not fit int : 7, which holds -64 to 63"));
  EXPECT_THAT(refusalOf("x = 70000", {"half x"}), EndsWith("70000 is too large for half"));
  EXPECT_THAT(refusalOf("x = 1.5", {"int x"}),
              EndsWith("expected a whole number for int, not 1.5"));
  EXPECT_THAT(refusalOf("x = 'Fats'", {"Mode x"}),
              EndsWith("Mode has no enumerator 'Fats'; did you mean 'Fast'?"));
  EXPECT_THAT(refusalOf("x = { count = 1, random = { min = 2, max = 1 } }", {"int* x"}),
              EndsWith("min, 2, is more than max, 1"));
}

TEST_F(CaseFileValues, AValueOfTheWrongShapeIsRefused) {
  EXPECT_THAT(refusalOf("x = 64", {"int* x"}),
              EndsWith("expected a buffer such as { count = 64 }, or \"null\", for int*, not 64"));
  EXPECT_THAT(refusalOf("x = { count = 4 }", {"int x"}),
              EndsWith("expected a whole number for int, not a table"));
  EXPECT_THAT(refusalOf("x = { fill = 1 }", {"int* x"}), EndsWith("'count' is missing"));
  EXPECT_THAT(refusalOf("x = { fill = 1, values = [1] }", {"int* x"}),
              EndsWith("give 'fill' or 'values', not both"));
  EXPECT_THAT(refusalOf("x = { count = 1, values = [1, 2] }", {"int* x"}),
              EndsWith("2 elements are given, but there is room for 1"));
  EXPECT_THAT(refusalOf("x = { taps = [1, 2, 3] }", {"Params x"}),
              EndsWith("3 elements are given, but there is room for 2"));
  EXPECT_THAT(refusalOf("x = [1, 2, 3]", {"Pair* x"}),
              EndsWith("each Pair takes 2 numbers, and 3 is no multiple of that"));
  EXPECT_THAT(refusalOf("x = { type = 'hlaf', count = 1 }", {"void* x"}),
              EndsWith("did you mean 'half'?"));
}

TEST_F(CaseFileValues, APointerMustLeadIntoABuffer) {
  const std::vector<std::string> parameters{"int* out", "int* x"};
  EXPECT_EQ(refusalOf("out = { count = 2 }\nx = { within = 'oot' }", parameters),
            "case.toml:7: args.x: the case has no buffer 'oot'; did you mean 'out'?");
  EXPECT_THAT(refusalOf("out = { count = 2 }\nx = { within = 'out', offset = 9 }", parameters),
              EndsWith("the offset 9 is past the 8 bytes of out"));
}

TEST_F(CaseFileValues, BuffersThatAreTooLargeAreRefusedBeforeTheyAreMade) {
  EXPECT_THAT(refusalOf("x = { count = 9223372036854775807, fill = 1 }", {"int* x"}),
              EndsWith("are past the limit of 24 GiB in one buffer"));
}

} // namespace
} // namespace cureduce::test
