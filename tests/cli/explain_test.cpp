// The user's own answer, and `explain`.

#include "tests/helpers/playground.h"

#include <gmock/gmock.h>

namespace cureduce {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Explain : public testing::Test {
protected:
  /// A kernel `k(in, out, n)` on 64 numbers that count up, and what NumPy makes of `x` for `out`.
  void addCase(const std::string& type, const std::string& body, const std::string& answer) const {
    playground.addCase("case",
                       fmt::format("__global__ void k(const {0}* in, {0}* out, int n) {{\n"
                                   "  const int i = blockIdx.x * 32 + threadIdx.x;\n{1}\n}}\n",
                                   type, body),
                       "[launch]\ngrid = 2\nblock = 32\n[compile]\ncompiler = \"nvrtc\"\n[args]\n"
                       "in = { count = 64, fill = \"iota\" }\nout = { count = 64 }\nn = 64\n"
                       "[oracle]\nexpected_command = \"python3 answer.py\"\n");
    writeFile(playground / "case/answer.py",
              "import numpy\nx = numpy.load('in.npy')\nnumpy.save('expected/out.npy', " + answer +
                  ")\n");
  }
  json run(const std::string& arguments) const {
    return playground.shell("cureduce " + arguments + " --json").json();
  }

  const Playground playground;
};

TEST_F(Explain, AnAnswerMayRoundAsUsualAndNoMore) {
  addCase("float", "out[i] = expf(in[i] / 16);", "numpy.exp(x.astype('f8') / 16) * (1 + 1e-6)");
  EXPECT_NE(run("check case")["verdict"], "wrong-answer");
  addCase("float", "out[i] = expf(in[i] / 16);", "numpy.exp(x / 16) * 1.0001");
  const json checked = run("check case");
  EXPECT_EQ(checked["verdict"], "wrong-answer");
  EXPECT_THAT(checked["message"], HasSubstr("1.3e-06 times the value"));
}

TEST_F(Explain, ThePatternIsInTheUsersTerms) {
  for (const auto& [body, words] : std::vector<std::pair<std::string, std::string>>{
           {"if (i < n - 3) out[i] = in[i];", "3 of the 3 were never written"},
           {"out[i] = in[i] + blockIdx.x;", "in the last block"},
           {"out[i] = in[i] + (threadIdx.x == 7);", "threadIdx.x = 7"},
           {"if (i % 5)\n out[i] = in[i];\nelse\n out[i] = -1;", "kernel.cu:6"}}) {
    addCase("int", body, "x");
    EXPECT_THAT(run("check case")["pattern"][0], HasSubstr(words));
  }
}

TEST_F(Explain, AFailingCommandAndABadElementAreNamed) {
  addCase("int", "out[i] = in[i];", "y");
  EXPECT_THAT(run("check case")["error"], HasSubstr("name 'y' is not defined"));
  addCase("int", "out[i] = in[i];", "numpy.zeros(65)");
  EXPECT_THAT(run("check case")["error"], HasSubstr("do not fit"));
  EXPECT_THAT(run("explain case --element 'out[64]'")["error"], HasSubstr("below 64"));
  EXPECT_THAT(run("explain case --element 'ou[1]'")["error"], HasSubstr("did you mean 'out'"));
}

TEST_F(Explain, FollowsAValueThroughSharedMemoryShufflesAndCalls) {
  addCase("int",
          "__shared__ int tile[32];\ntile[31 - threadIdx.x] = in[i] * 2;\n__syncthreads();\n"
          "const auto negated = [](int a, int b) { return -b; };\n"
          "out[i] = __shfl_down_sync(~0u, negated(in[0], tile[threadIdx.x]), 3);",
          "x");
  const json explained = run("explain case --element 'out[33]'");
  EXPECT_EQ(explained["value"], "-118");
  EXPECT_EQ(explained["block"], json({1, 0, 0}));
  EXPECT_EQ(explained["thread"], json({1, 0, 0}));
  EXPECT_EQ(explained["reads"], json::parse(R"([{"buffer": "in", "index": 59, "line": 4}])"));
  EXPECT_EQ(explained["steps"][1]["value"], "118");
}

TEST_F(Explain, FollowsPlainCopiesAndStructsThatArePassedByValue) {
  addCase("int",
          "struct Pair { int parts[2]; __device__ int at(int k) const { return parts[k]; } };\n"
          "const int copy = i;\n"
          "const Pair pair{{in[0], in[copy]}};\n"
          "out[i] = [](Pair own, int k) { return own.at(k); }(pair, n / 64);",
          "x");
  const json explained = run("explain case --element 'out[33]'");
  EXPECT_EQ(explained["reads"], json::parse(R"([{"buffer": "in", "index": 33, "line": 5}])"));
  EXPECT_THAT(playground.shell("cureduce explain case --element 'out[33]'").out,
              HasSubstr("const int copy = i;"));
}

TEST_F(Explain, NamesThePythonLinesOfPtx) {
  writeFile(playground / "kernel.ptx", R"(.version 8.0
.target sm_90
.address_size 64
.file 1 "model.py"
.entry k(.param .u64 data) {
.reg .b64 p; .reg .f32 a, b;
ld.param.u64 p, [data];
.loc 1 11 0
ld.global.v2.f32 {a, b}, [p];
.loc 1 12 0
add.f32 b, b, b;
st.global.v2.f32 [p+8], {a, b};
ret;
})");
  writeFile(playground / "case.toml",
            "source = \"kernel.ptx\"\n[launch]\ngrid = 1\nblock = 1\n[args]\n"
            "data = { type = \"float\", values = [1.5, 2.5, 0, 0] }\n");
  const json explained = run("explain . --element 'data[3]'");
  EXPECT_EQ(explained["reads"], json::parse(R"([{"buffer": "data", "index": 1, "line": 11}])"));
  EXPECT_EQ(explained["steps"][1]["line"], 12);
  EXPECT_EQ(explained["steps"][1]["value"], "5");
}

TEST_F(Explain, NamesTheOperationsThatMakeTheFirstInfinityAndNan) {
  const std::string overflowing = knownCase("answers/softmax_overflows");
  EXPECT_THAT(run("check " + overflowing)["notes"][0], HasSubstr("finite inputs give NaN"));
  const json first = run("explain " + overflowing)["non_finite"];
  EXPECT_EQ(json({first[0]["line"], first[0]["operation"], first[0]["operands"]}),
            json::parse(R"([3, "expf", ["89"]])"));
  EXPECT_EQ(json({first[1]["line"], first[1]["operation"]}), json({6, "/"}));
  EXPECT_THAT(
      run("check " + knownCase("answers/fast_math_nan"))["message"],
      testing::ContainsRegex("--use_fast_math turns y.1. from 0 into NaN, at .*kernel.cu:4"));
}

TEST_F(Explain, MarksTheLineAtWhichAMiscompileParts) {
  std::vector<int> marked;
  for (const json explained = run("explain " + fs::absolute("examples/miscompile").string());
       const json& step : explained["steps"])
    if (step.contains("device_value"))
      marked.push_back(step["line"]);
  EXPECT_THAT(marked, testing::ElementsAre(43));
}

TEST_F(Explain, ThePageKeepsTheSourceAsTextInChromium) {
  const std::string line =
      "out[i] = in[i] + 1; // </code><img src=x><script>document.title = 1</script>";
  addCase("int", line, "x + (x != 5)");
  ASSERT_EQ(playground.shell("cureduce explain case -o page.html").status, 0);
  writeFile(playground / "page.html", readFile(playground / "page.html") + R"(<script>
document.body.textContent = "@" + btoa(JSON.stringify([document.title, document.images.length,
  [...document.querySelectorAll("code")].pop().textContent, document.getElementById("map").textContent])) + "@";
</script>)");
  const json seen =
      playground
          .shell("chromium --headless --no-sandbox --disable-gpu --disable-background-networking "
                 "--user-data-dir=profile --dump-dom page.html | grep -o '<body>@.*@' | cut -d@ "
                 "-f2 | base64 -d")
          .json();
  EXPECT_THAT(seen[0], HasSubstr("out[5] is 6, not the expected 5"));
  EXPECT_EQ(seen[1], 0);
  EXPECT_EQ(seen[2], line);
  EXPECT_THAT(seen[3], HasSubstr("\n.....#..."));
}

} // namespace
} // namespace cureduce
