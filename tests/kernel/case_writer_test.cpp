#include "kernel/case_file/case_template.h"
#include "kernel/case_file/case_writer.h"
#include "tests/helpers/case_folder.h"

namespace cureduce::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;

std::vector<std::pair<std::string, std::vector<std::uint8_t>>> bytesIn(const Inputs& inputs) {
  std::vector<std::pair<std::string, std::vector<std::uint8_t>>> regions;
  for (const std::vector<Region>* group : {&inputs.parameters, &inputs.buffers, &inputs.globals})
    for (const Region& region : *group)
      regions.emplace_back(region.name, numbersIn<std::uint8_t>(region));
  return regions;
}

/// Expects the files to read back as the same inputs.
Files written(const Case& original, const Signature& signature) {
  Files files = filesOf(original, signature);
  const CaseFolder folder;
  for (const auto& [name, content] : files)
    folder.add(name, content);
  const Inputs before = bind(original, signature);
  const Inputs after = bind(folder.readWhole(files.at("case.toml"), signature), signature);
  EXPECT_EQ(bytesIn(after), bytesIn(before)) << files.at("case.toml");
  EXPECT_EQ(pointersIn(after), pointersIn(before));
  return files;
}

TEST(CaseWriter, WritesACaseAsItsAuthorDid) {
  const std::string text = R"toml(source = "kernel.cu"
kernel = "blur<short, 3>"

[launch]
grid = 31
block = [32, 8]
shared_bytes = 64
cooperative = true

[compile]
compiler = "nvrtc"
arch = "sm_90"
flags = ["--maxrregcount=32", "-DNAME=\"a b\""]

[args]
mode = "Fast"
seed = "0xfedcba9876543210"
scale = 0.1
odd = "-nan(0x1)"
mask = "null"
out = { count = 8192 }
taps = { values = [1, -2, 0] }
head = { count = 100, values = [1.0, -0.0, nan, -inf] }
ones = { count = 64, fill = 1 }
ramp = { count = 300, fill = "iota" }
tail = { within = "out", offset = 4096 }
raw = { type = "half", values = [0.1] }
planes = { values = [{ count = 8 }, "null"] }
params = { fields = { gain = 3, rows = { count = 16 }, taps = [0.5, 2.0] } }

[globals]
"dsp::weights" = { values = [0.25, 0.5, 0.25] }

[oracle]
kind = "differential"
allow = ["aliasing"]
outputs = ["out", "params.rows"]
abs_tol = 1e-05
runs = 20
other_flags = ["-G"]
)toml";
  const Signature signature =
      signatureOf({"Mode mode", "uint64 seed", "float scale", "double odd", "int* mask", "int* out",
                   "short* taps", "float* head", "int* ones", "uint8* ramp", "int* tail",
                   "void* raw", "float** planes", "Params params"},
                  {"float[3] dsp::weights"});
  EXPECT_EQ(written(CaseFolder().readWhole(text, signature), signature).at("case.toml"), text);
}

TEST(CaseWriter, KeepsTheOraclesSettings) {
  const CaseFolder folder;
  for (const Oracle& oracle :
       {Oracle{.kind = Oracle::Kind::Script,
               .command = "grep -q \"a\\b\" kernel.cu\ntrue",
               .timeoutSeconds = 2},
        Oracle{.kind = Oracle::Kind::CompilerCrash, .match = R"(error \(x\))"},
        Oracle{.kind = Oracle::Kind::Differential, .otherToolkit = "/opt/cuda"}})
    EXPECT_EQ(folder.readWhole(filesOf({.oracle = oracle}, {}).at("case.toml")).oracle, oracle);
}

TEST(CaseWriter, PutsLongDataAndTheUsersAnswerInFiles) {
  const Signature signature = signatureOf({"Params params"});
  const Case original = CaseFolder().read("[args]\nparams = { rows = { count = 65, random = {} } "
                                          "}\n[oracle]\nexpected.params.rows = { fill = 1 }",
                                          signature);
  const Files files = written(original, signature);
  EXPECT_THAT(files, ElementsAre(Key("case.toml"), Key("kernel.cu"),
                                 Key("params.rows-expected.bin"), Key("params.rows.bin")));
  EXPECT_THAT(files.at("case.toml"),
              HasSubstr(R"(expected = { "params.rows" = "params.rows-expected.bin" })"));
}

TEST(CaseWriter, LeavesOutWhatAnEditHasRemoved) {
  const Case original{.arguments = {{"gone", {Elements{4}}}, {"n", {Integer{257}}}},
                      .globals = {{"unused", {Integer{1}}}},
                      .oracle = {.expected = {{"gone", {}}}, .outputs = {"gone"}}};
  EXPECT_EQ(written(original, signatureOf({"uint8 n"})).at("case.toml"),
            "source = \"kernel.cu\"\n\n[launch]\ngrid = 1\nblock = 1\n\n[args]\nn = 1\n");
}

TEST(CaseWriter, AnyBytesOfAnyTypeComeBack) {
  std::mt19937 random(1);
  const std::array<std::uint8_t, 6> edges{0, 0, 0xff, 0x7f, 0x80, 1};
  for (const std::string type :
       {"bool", "int8", "uint64", "int64", "__int128", "half", "bfloat16", "float", "double",
        "Mode", "Pair", "Padded", "Flags", "Word", "Node", "Params", "short[3]", "void"})
    for (int round = 0; round < 12; ++round) {
      Bytes bytes(random() % 80);
      std::ranges::generate(
          bytes, [&] { return round % 2 == 0 ? random() : edges[random() % edges.size()]; });
      const Value value{Elements{.raw = Blob(bytes)}};
      const std::string array = type == "void" || type.ends_with("]") ? "int[2][2]" : type + "[3]";
      written({.arguments = {{"x", value}}, .globals = {{"g", value}}},
              signatureOf({type + "* x"}, {array + " g"}));
    }
}

TEST(CaseWriter, AnyFloatComesBack) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 40; ++round) {
    // Shifted right, the bits are those of a tiny number; inverted then, those of a NaN.
    const std::uint64_t shifted = random() >> random() % 64;
    const Value value{std::bit_cast<double>(round % 2 == 0 ? shifted : ~shifted)};
    written({.arguments = {{"a", value}, {"b", value}, {"c", value}}},
            signatureOf({"double a", "float b", "half c"}));
  }
}

TEST(CaseTemplate, NamesEveryTypeAndCanBeReadAsItIs) {
  const Signature signature =
      signatureOf({"float* out", "int n", "Mode mode", "void* raw", "Params params", "Flags flags",
                   "Word word", "Node* list", "int** rows"},
                  {"float[3] weights"});
  const Compile compile{.arch = "sm_80", .flags = {"-DN=2"}};
  const std::string text = caseTemplate(signature, "kernel.cu", compile);
  EXPECT_THAT(text, HasSubstr("\nout = { count = 1024 }          # float*\n"));
  EXPECT_THAT(text, HasSubstr("# Mode: Off, Fast\n"));
  EXPECT_THAT(text, HasSubstr("\nparams.fields.gain = 1          # int\n"));
  EXPECT_THAT(text, HasSubstr("\n# weights = { values = [1.0] }"));

  const Case result = CaseFolder().readWhole(text, signature);
  EXPECT_EQ(result.compile, compile);
  EXPECT_EQ(bind(result, signature).buffers.size(), 6U);
  EXPECT_TRUE(result.globals.empty());
}

} // namespace
} // namespace cureduce::test
