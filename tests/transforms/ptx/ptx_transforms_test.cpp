// The transforms for PTX, on a kernel whose one thread gets out[0] wrong.

#include "frontend/ptx/ptx_source.h"
#include "oracle/reference/ptx/ptx_reference.h"
#include "transforms/ptx/subject.h"

#include <gmock/gmock.h>

namespace cureduce::transforms {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

/// For each edit, the instructions and labels that are left of `body`. `out` has the address of a
/// buffer, and `a` is 5.
std::vector<std::string> bodiesAfter(std::string_view transform, const std::string& body) {
  const Case kernelCase{
      .source = Source::verbatim(
          ".version 8.0\n.target sm_90\n.address_size 64\n.entry k(.param .u64 o, .param .u32 n) "
          "{\n"
          ".reg .b32 a, b, c;\n.reg .b64 out;\n.reg .pred p;\nld.param.u64 out, [o];\n"
          "ld.param.u32 a, [n];\n" +
              body + "\nret;\n}\n",
          "kernel.ptx"),
      .kernel = "k",
      .compile = {Compiler::Ptxas, "sm_90"},
      .arguments = {{"o", {Elements{.count = 4, .type = "int32"}}}, {"n", {Integer{5}}}}};
  const std::vector<ptx::Item> items = ptx::readListing(kernelCase.source.text);
  const Signature signature = signatureOfPtx(items, kernelCase);
  Observations observations;
  observations.wrongElement = {"o", 0, 4};
  const PtxTrace trace = observePtx(items, kernelCase, signature, 10'000, observations);
  const std::deque<PtxFunction> functions = functionsOf(items, "k");
  std::vector<std::string> bodies;
  for (const Edit& edit :
       std::ranges::find(allTransforms(), transform, &Transform::name)
           ->propose(PtxSubject{{kernelCase, signature, observations}, items, functions, trace})) {
    const Case after = applyEdit(kernelCase, edit);
    const std::vector<ptx::Item> left = ptx::readListing(after.source.text);
    std::vector<std::string> lines;
    for (const ptx::Line& line : left.back().body)
      if (!line.name.empty() && !line.text.ends_with("[o];") && !line.text.ends_with("[n];") &&
          line.name != "ret")
        lines.push_back(ptx::plainTextOf(line.text));
    bodies.push_back(fmt::to_string(fmt::join(lines, " ")));
  }
  return bodies;
}

TEST(PtxTransforms, EachMakesItsEdit) {
  struct Row {
    const char* transform;
    const char* before;
    const char* after;
  };
  for (const auto& [transform, before, after] : std::vector<Row>{
           {"ptx-remove-dead", "not.b32 b, a; neg.s32 c, b; st.b32 [out], a;", "st.b32 [out], a;"},
           {"ptx-remove-unused", "idle: st.b32 [out], a;", "st.b32 [out], a;"},
           {"ptx-slice-failure", "not.b32 b, a; st.b32 [out+4], b; st.b32 [out], a;",
            "st.b32 [out], a;"},
           {"ptx-fix-branch",
            "setp.eq.s32 p, a, 0; @p bra end; st.b32 [out], a; end:", "st.b32 [out], a; end:"},
           {"ptx-use-operand", "not.b32 b, a; st.b32 [out], b;", "st.b32 [out], a;"},
           {"ptx-use-constant", "not.b32 b, a; add.s32 c, a, b; st.b32 [out], c;",
            "add.s32 c, a, -6; st.b32 [out], c;"},
           {"ptx-pass-value", "not.b32 b, a; st.b32 [out], b;",
            "ld.param.b32 b, [v10]; st.b32 [out], b;"},
           {"ptx-pass-shared-values",
            ".shared .b32 s; st.shared.b32 [s], a; bar.sync 0; ld.shared.b32 b, [s]; st.b32 [out], "
            "b;",
            "ld.param.b32 b, [v10]; st.b32 [out], b;"},
           {"ptx-drop-modifier", "st.volatile.b32 [out], a;", "st.b32 [out], a;"},
           {"ptx-narrow-vector", "not.b32 b, a; st.v2.b32 [out], {a, b};", "st.b32 [out], a;"},
           {"ptx-set-registers", "setp.eq.s32 p, a, 5; @p mov.b32 b, 1; st.b32 [out], b;",
            "mov.b32 b, 0; setp.eq.s32 p, a, 5; @p mov.b32 b, 1; st.b32 [out], b;"},
           {"ptx-unroll", "again: sub.s32 a, a, 3; setp.gt.s32 p, a, 0; @p bra again;",
            "again: sub.s32 a, a, 3; setp.gt.s32 p, a, 0; sub.s32 a, a, 3; setp.gt.s32 p, a, 0;"}})
    EXPECT_THAT(bodiesAfter(transform, before), Contains(after)) << transform;
}

TEST(PtxTransforms, ACarryAndALoadedStoreAreNotDead) {
  EXPECT_THAT(
      bodiesAfter("ptx-remove-dead", "add.cc.u32 b, a, a; addc.u32 c, 0, 0; st.b32 [out], c;"),
      IsEmpty());
  EXPECT_THAT(bodiesAfter("ptx-slice-failure", "st.b32 [out+4], a; st.b32 [out+8], a; "
                                               "ld.b32 b, [out+4]; st.b32 [out], b;"),
              ElementsAre("st.b32 [out+4], a; ld.b32 b, [out+4]; st.b32 [out], b;"));
}

} // namespace
} // namespace cureduce::transforms
