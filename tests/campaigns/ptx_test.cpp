// Cases in PTX go through the whole search, against a device that gets one instruction wrong.

#include "db/database.h"
#include "reducer/run/reduction.h"
#include "tests/helpers/lawful/campaign.h"
#include "tests/helpers/playground.h"

namespace cureduce::lawful {
namespace {

using testing::HasSubstr;
using testing::Not;

struct ReducedPtx {
  ReducedPtx(const Files& files, const std::string& bug) {
    Device device(builtFile("cureduce"));
    const LoadedCase loaded = load(device, files, folder.path());
    device.become(1, bug);
    Database database(folder.path() / "history.db");
    History history(database);
    const Reduction reduction =
        reduce(device, history, loaded, {.output = folder.path() / "out", .strict = true}, {});
    EXPECT_EQ(reduction.reproducer.assessment.verdict, Verdict::Miscompile);
    EXPECT_EQ(reduction.reproducer.assessment.analysis.unsetReads, 0);
    instructions = reduction.instructions->second;
  }

  std::string operator[](const char* name) const { return readFile(folder.path() / "out" / name); }

  TemporaryFolder folder;
  std::size_t instructions = 0;
};

Files exampleInPtx() {
  return {{"kernel.ptx", readFile("examples/ptx/kernel.ptx")},
          {"case.toml", readFile("examples/ptx/case.toml")}};
}

TEST(PtxOnADevice, ReducesToTheWrongInstructionAndIsTidy) {
  const ReducedPtx result(exampleInPtx(), "shr.s32");
  EXPECT_LE(result.instructions, 5);
  EXPECT_THAT(result["kernel.ptx"], HasSubstr("  shr.s32 %r"));
  EXPECT_THAT(result["kernel.ptx"], HasSubstr(".entry kernel(.param"));
  EXPECT_THAT(result["kernel.ptx"], Not(HasSubstr("done")));
  EXPECT_THAT(result["ticket.md"], HasSubstr("mix.py:7"));
  EXPECT_THAT(result["ticket.md"], HasSubstr("| `-O0` | passes |"));
  for (const char* file : {"ticket.md", "kernel.ptx", "repro.cu"})
    EXPECT_THAT(result[file], Not(HasSubstr("/home/user")));
}

TEST(PtxOnADevice, ShedsLoopsCallsVectorsAndSharedMemory) {
  const ReducedPtx result(
      {{"kernel.ptx", R"(.version 8.0
.target sm_90
.address_size 64
.func (.param .b32 out) twice(.param .b32 in) {
  .reg .b32 v; ld.param.b32 v, [in]; add.s32 v, v, v; st.param.b32 [out], v; ret;
}
.entry k(.param .u64 data) {
  .reg .b32 a, b, i, t, at; .reg .b64 p; .reg .pred more;
  .shared .align 4 .b8 tile[256];
  mov.u32 t, %tid.x; ld.param.u64 p, [data]; mad.wide.u32 p, t, 8, p;
  ld.global.v2.b32 {a, b}, [p];
  mov.u32 i, 0;
again:
  add.cc.u32 a, a, b; addc.u32 b, b, i; brev.b32 a, a;
  add.s32 i, i, 1; setp.lt.s32 more, i, 3; @more bra again;
  { .param .b32 x; .param .b32 y; st.param.b32 [x], b; call (y), twice, (x); ld.param.b32 b, [y]; }
  mov.u32 at, tile; mad.lo.u32 i, t, 4, at; st.shared.b32 [i], a;
  bar.sync 0;
  xor.b32 t, t, 33; mad.lo.u32 i, t, 4, at; ld.shared.b32 a, [i];
  st.global.v2.b32 [p], {a, b};
  ret;
})"},
       {"case.toml", "source = 'kernel.ptx'\nlaunch = { grid = 1, block = 64 }\n"
                     "args.data = { count = 512, random = { seed = 1 } }\n"}},
      "brev.b32");
  EXPECT_LE(result.instructions, 5) << result["kernel.ptx"];
  EXPECT_THAT(result["kernel.ptx"], Not(testing::ContainsRegex("func|shared|pred")));
}

} // namespace
} // namespace cureduce::lawful
