#include "support/bytes.h"
#include "tests/helpers/playground.h"
#include "toolkit/toolkit.h"

#include <csignal>

namespace cureduce {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// Every word of the user's has `zq` in it. NVVM takes the square of a 24-bit number for positive.
constexpr const char* secretHeader = R"(#pragma once
// zqComment
#define zqFN __device__ __forceinline__
namespace zqSpace {
enum zqMode { zqOff, zqOn };
struct zqLook { int x; zqMode zqSwitch; int* zqRows; };
template <class zqType> zqFN int zqNoise(zqType zqSeed) {
  const int zqKey = zqSeed; /* zqRemark */
  return __mul24(zqKey, zqKey) >> zqSHIFT;
}
}
)";

constexpr const char* secretSource = R"(#include "zqHeader.h"
__constant__ int zqGain;
template <int zqCount> __global__ void zqKernel(zqSpace::zqLook zqArgument) {
  if (zqArgument.zqSwitch != zqSpace::zqOn) printf("zqString %d\n", zqCount);
  zqArgument.zqRows[threadIdx.x] = zqSpace::zqNoise(zqArgument.x) + zqGain;
}
)";

constexpr const char* settings = R"(kernel = "zqKernel<2>"
[launch]
grid = 1
block = 1
[compile]
flags = ["-IzqInclude", "-DzqSHIFT=24", "-lineinfo"]
[args]
zqArgument = { fields = { x = 577090037, zqSwitch = "zqOn", zqRows = { count = 1 } } }
[globals]
zqGain = 3
[oracle]
outputs = ["zqArgument.zqRows"]
)";

class Ticket : public testing::Test {
protected:
  Ticket() {
    const fs::path folder = playground.addCase("zqCase", secretSource, settings);
    fs::create_directory(folder / "zqInclude");
    writeFile(folder / "zqInclude/zqHeader.h", secretHeader);
  }

  Invocation succeed(const std::string& line) const {
    Invocation invocation = playground.shell(line);
    EXPECT_EQ(invocation.status, 0) << line << "\n" << invocation.out << invocation.err;
    return invocation;
  }

  /// With no time to search, the result is the original with all its names.
  void keepOriginal() const {
    succeed("cureduce reduce --time-limit 0.001 --no-ticket -o zqOut zqCase");
  }

  std::string read(const std::string& name) const { return readFile(playground / "zqOut" / name); }

  /// Builds and runs a program of the zip by its own first line, on stand-ins for NVRTC and the
  /// driver.
  Invocation runFromZip(const std::string& name, const std::string& environment = "") const {
    return playground.shell(fmt::format(
        "unzip -oq zqOut/ticket.zip -d unpacked && cd unpacked && export CUDA_HOME={0} "
        "PATH={0}/bin:$PATH && "
        "head -1 {1} | sed 's|^// ||; s|-lnvrtc -lcuda|-cudart=none {2} -Xlinker $STAND_IN|' | {3} "
        "bash",
        toolkit.root, name, fs::absolute("tests/data/stand_in_cuda.cpp").string(), environment));
  }

  void addCrash() const {
    playground.addCase("crash", "__global__ void k(int* out, int a) { *out = max(-a, 1); }",
                       "[launch]\ngrid = 1\nblock = 1\n[args]\nout = { count = 1 }\na = 1\n"
                       "[oracle]\nkind = \"compiler-crash\"\n");
  }

  const Toolkit toolkit = findToolkit();
  const Playground playground;
};

class TicketWithNvcc : public Ticket {
protected:
  void SetUp() override {
    if (toolkit.nvcc.empty())
      GTEST_SKIP() << "the toolkit has no nvcc";
  }
};

TEST_F(Ticket, EndsAReductionWithTwinsThatPassAndAPatchThatCuresTheUsersSource) {
  const nlohmann::json ticket =
      succeed("cureduce reduce -j2 --json -o zqOut zqCase").json()["ticket"];
  EXPECT_EQ(ticket["flags"][0], (nlohmann::json{{"flag", "-G"}, {"result", "passes"}}));
  ASSERT_FALSE(ticket["twins"].empty());
  const std::string entries = succeed("unzip -Z1 zqOut/ticket.zip").out;
  succeed("cp -r zqOut twin");
  for (const nlohmann::json& twin : ticket["twins"]) {
    EXPECT_THAT(entries, HasSubstr(twin["kind"].get<std::string>() + ".cu\n"));
    writeFile(playground / "twin/kernel.cu", twin["source"].get<std::string>());
    succeed("cureduce check twin");
  }
  EXPECT_THAT(entries,
              AllOf(HasSubstr("repro.cu\n"), Not(HasSubstr("html")), Not(HasSubstr("patch"))));
  EXPECT_EQ(succeed("unzip -p zqOut/ticket.zip ticket.md").out, read("ticket.md"));
  EXPECT_THAT(read("ticket.md"), HasSubstr("before its reduction, passes with a"));
  EXPECT_THAT(read("report.html"), AllOf(HasSubstr("<mark"), HasSubstr("zqHeader.h")));

  EXPECT_EQ(readFile(playground / "zqCase/zqInclude/zqHeader.h"), secretHeader);
  succeed("cd zqCase && git apply ../zqOut/workaround.patch && cureduce check .");
}

TEST_F(Ticket, AnonymisedHoldsNoneOfTheUsersWordsAndStillShowsTheBug) {
  keepOriginal();
  EXPECT_FALSE(fs::exists(playground / "zqOut/ticket.md"));
  ASSERT_THAT(read("kernel.cu"), AllOf(HasSubstr("zqString"), HasSubstr("zqSpace")));

  EXPECT_EQ(succeed("cureduce ticket --anonymize --json zqOut").json()["verdict"], "miscompile");
  const std::string all = succeed("unzip -c zqOut/ticket.zip | tail -n +2").out;
  EXPECT_THAT(all, AllOf(HasSubstr("__mul24"), HasSubstr(".entry"), Not(HasSubstr("zq")),
                         Not(HasSubstr("/tmp"))));
  EXPECT_THAT(read("repro.cu"), HasSubstr("zqKernel"));
}

TEST_F(Ticket, ComparesToolkitsAndFindsItsRunAfterTheFolderHasMoved) {
  keepOriginal();
  const nlohmann::json ticket =
      succeed("mkdir far && mv zqOut far && cd far && cureduce ticket --json zqOut "
              "--toolkit $REAL_NVRTC --toolkit $STAND_IN --toolkit $REAL_NVRTC")
          .json()["ticket"];
  ASSERT_EQ(ticket["toolkits"].size(), 2);
  EXPECT_EQ(ticket["toolkits"][1]["result"], "fails");
  EXPECT_EQ(ticket["first_fixed"], nullptr);
  EXPECT_EQ(ticket["workaround"], true);
}

TEST_F(Ticket, WithoutTheHistoryWritesWhatItCanAndSaysWhatItLacks) {
  keepOriginal();
  EXPECT_THAT(succeed("cureduce ticket --db other.db --toolkit $REAL_NVRTC zqOut").err,
              AllOf(HasSubstr("history does not hold this run"), HasSubstr("no workaround")));
  EXPECT_THAT(read("ticket.md"), HasSubstr("It passes with"));
  EXPECT_THAT(read("report.html"), HasSubstr("cannot be shown"));
  EXPECT_TRUE(fs::exists(playground / "zqOut/linemap.json"));
}

TEST_F(Ticket, ThatFailsLeavesTheResult) {
  const Invocation reduce =
      succeed("echo junk >junk.so; cureduce reduce --time-limit 0.001 -o zqOut zqCase "
              "--toolkit $REAL_NVRTC --toolkit junk.so");
  EXPECT_THAT(reduce.err, AllOf(HasSubstr("has no ticket"), HasSubstr("junk.so")));
  EXPECT_THAT(read("repro.cu"), HasSubstr("int main"));
}

TEST_F(Ticket, OfAnUndefinedKernelExplainsTheFaultAndBlamesNoVendor) {
  succeed("cureduce reduce --time-limit 0.001 -o zqOut " + fs::absolute("examples/race").string());
  for (const char* name : {"ticket.md", "report.html"})
    EXPECT_THAT(read(name), AllOf(HasSubstr("not one for the vendor"), HasSubstr("[race]"),
                                  Not(HasSubstr("twin"))));
}

TEST_F(Ticket, OfACrashIsWrittenOnlyWhereItCrashes) {
  addCrash();
  succeed("CRASH_ON='max(-' cureduce reduce --time-limit 0.001 --no-ticket "
          "--toolkit $STAND_IN -o zqOut crash");
  EXPECT_EQ(playground.shell("cureduce ticket zqOut").status, 1);
  EXPECT_FALSE(fs::exists(playground / "zqOut/ticket.md"));

  succeed("CRASH_ON='max(-' cureduce ticket --toolkit $STAND_IN zqOut");
  EXPECT_THAT(read("ticket.md"), AllOf(HasSubstr("fails on valid code"), HasSubstr("opaque(-a)")));
  EXPECT_THAT(read("workaround.patch"), HasSubstr("opaque(-a)"));
}

TEST_F(TicketWithNvcc, OfACrashOfNvrtcAloneHasAProgramThatCrashesAndATwinThatDoesNot) {
  addCrash();
  succeed("CRASH_ON='max(-' cureduce reduce --time-limit 0.001 --no-ticket --toolkit $STAND_IN -o "
          "zqOut crash");
  succeed(fmt::format("mkdir -p root/lib64 && ln -s {0}/{{bin,include,nvvm}} root && cp $STAND_IN "
                      "root/lib64/libnvrtc.so && "
                      "CRASH_ON='max(-' cureduce ticket --toolkit root zqOut",
                      toolkit.root));
  EXPECT_THAT(read("ticket.md"),
              AllOf(HasSubstr("only through NVRTC"), HasSubstr("whether the kernel compiles")));
  EXPECT_EQ(runFromZip("repro_nvrtc.cpp", "CRASH_ON='max(-'").status, 128 + SIGSEGV);
  EXPECT_EQ(runFromZip("twin-opaque.cpp", "CRASH_ON='max(-'").status, 0);
}

TEST_F(Ticket, HasAWorkaroundWhereNvccLacksItsHostCompiler) {
  keepOriginal();
  succeed(fmt::format("mkdir -p root/bin root/lib64 && ln -s {}/{{include,nvvm}} root && ln -s "
                      "$REAL_NVRTC root/lib64 && ln -s /bin/false root/bin/nvcc",
                      findToolkit().root));
  EXPECT_EQ(succeed("cureduce ticket --json --toolkit root zqOut").json()["ticket"]["workaround"],
            true);
}

TEST_F(Ticket, ASecondBugIsReducedToo) {
  const auto reduceWith = [&](const std::string& name, std::string_view last) {
    playground.addCase(name,
                       fmt::format(R"(
union Slot {{ uint4 words; }};
__global__ void k(uint4* in, int index, int a, int* out) {{
  Slot tile[2];
  tile[index].words = *in;
  out[0] = tile[index].words.z;
  out[1] = {};
}})",
                                   last),
                       "[launch]\ngrid = 1\nblock = 1\n[args]\nout = { count = 2 }\n"
                       "in = { values = [1, 2, 3, 4] }\nindex = 1\na = 46341\n");
    return succeed("cureduce reduce --json " + name).json();
  };
  const nlohmann::json one = reduceWith("one", "a + 1");
  EXPECT_EQ(one["ticket"]["several_edits"], false);
  EXPECT_EQ(one["rests"], nlohmann::json::array());

  const nlohmann::json two = reduceWith("two", "__mul24(a, a) > 0x7fffffffu");
  EXPECT_EQ(two["ticket"]["several_edits"], true);
  ASSERT_FALSE(two["rests"].empty());
  EXPECT_EQ(two["rests"].back()["same_kernel"], false);
  const auto ticketIn = [](const nlohmann::json& run) {
    return readFile(run["output"].get<fs::path>() / "ticket.md");
  };
  EXPECT_THAT(ticketIn(two) + ticketIn(two["rests"].back()),
              AllOf(HasSubstr("__mul24"), HasSubstr("union")));
}

TEST_F(TicketWithNvcc, OfWrongCodeFromNvrtcAloneHasAProgramThatUsesNvrtc) {
  // This nvcc does not optimise, and so lacks the bug.
  succeed(
      fmt::format("mkdir -p root/bin root/lib64 && ln -s {}/{{include,nvvm}} root && ln -s "
                  "$REAL_NVRTC root/lib64 && "
                  "printf '#!/bin/sh\\nexec {} -G \"$@\"' >root/bin/nvcc && chmod +x root/bin/nvcc",
                  toolkit.root, toolkit.nvcc));
  keepOriginal();
  EXPECT_THAT(succeed("cureduce ticket --db other.db --toolkit root zqOut").err,
              HasSubstr("programs use NVRTC"));
  EXPECT_THAT(read("ticket.md"),
              AllOf(HasSubstr("(NVRTC "), HasSubstr("only on an emulator"),
                    HasSubstr("only through NVRTC"), HasSubstr("nvcc repro_nvrtc.cpp")));
  // The driver's stand-in runs no kernel, so the output stays zero.
  const Invocation program = runFromZip("repro_nvrtc.cpp");
  EXPECT_EQ(program.status, 1) << program.err;
  EXPECT_THAT(program.out, testing::ContainsRegex(R"(zqRows\[0\]: expected -?[0-9]+, actual 0)"));
}

TEST_F(Ticket, WritesItsProgramFromTheKernelAloneWhateverTheFolderHolds) {
  writeFile(playground / "zqCase/kernel.cu",
            std::string(secretSource) + "int zqEarly = puts(\"zqHost\");\n");
  keepOriginal();
  writeFile(playground / "zqOut/repro.cu", "int main() { return zqForeign; }");
  EXPECT_EQ(playground.shell("cureduce ticket zqOut").status, 2);

  // With its digest forged, the change is not noticed.
  nlohmann::json manifest = nlohmann::json::parse(read(".cureduce.json"));
  manifest["files"]["repro.cu"] = digestOf(read("repro.cu"));
  writeFile(playground / "zqOut/.cureduce.json", manifest.dump());
  succeed("cureduce ticket --db other.db --toolkit $REAL_NVRTC zqOut");
  EXPECT_THAT(succeed("cat zqOut/repro.cu; unzip -p zqOut/ticket.zip").out,
              AllOf(HasSubstr("zqKernel"), Not(HasSubstr("zqForeign")), Not(HasSubstr("zqHost"))));
}

TEST_F(Ticket, RefusesAFolderThatReduceDidNotWrite) {
  for (const std::string folder : {"zqCase", "nowhere"}) {
    const Invocation ticket = playground.shell("cureduce ticket " + folder);
    EXPECT_EQ(ticket.status, 2);
    EXPECT_THAT(ticket.err, HasSubstr(folder + " is no folder that"));
  }
}

} // namespace
} // namespace cureduce
