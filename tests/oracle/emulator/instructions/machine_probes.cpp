// Probes of the instructions that the machine runs itself, because they reach other lanes or
// memory.
#include "oracle/emulator/instructions/fragment.h"
#include "oracle/emulator/instructions/pattern.h"
#include "tests/oracle/emulator/instructions/probe.h"

namespace cureduce::emulator::conformance {
namespace {

using instructions::expand;
using instructions::wordsOf;
using Probes = std::vector<Probe>;

const OperandKind word = kindNamed("b32");
const OperandKind doubleWord = kindNamed("b64");

OperandKind lastType(std::string_view spelling) { return kindNamed(wordsOf(spelling).back()); }

void addShuffles(Probes& probes) {
  for (const std::string& spelling : expand("shfl.sync.up|down|bfly|idx.b32"))
    probes.push_back(
        {spelling,
         fmt::format("and.b32 %x, %a2, 0x1f1f;\n{} %d0|%d1, %a0, %a1, %x, -1;", spelling),
         {32, 1},
         {word, word, word}});
}

/// Each runs once for the whole warp, and once for two groups of lanes, whose mask is in %y.
void addCollectives(Probes& probes) {
  const auto add = [&](std::string_view pattern, std::string_view arguments,
                       const std::vector<unsigned>& results) {
    for (const std::string& spelling : expand(pattern)) {
      const OperandKind kind = spelling.starts_with("vote") ? word : lastType(spelling);
      // From warp to warp, %p is false in all lanes, true in some, and true in all.
      const std::string body =
          fmt::format("mad.lo.s32 %x, %warp, 2, -8;\nsetp.lt.s32 %p, %lane, %x;\n"
                      "selp.b{} %a1, 5, %a0, %p;\n{} {}, %y;",
                      kind.bits, spelling, arguments);
      probes.push_back({spelling, "mov.b32 %y, -1;\n" + body, results, {kind, kind}});
      probes.push_back({spelling + " in groups",
                        "setp.lt.u32 %p, %lane, 12;\nselp.b32 %y, 0xfff, 0xfffff000, %p;\n" + body,
                        results,
                        {kind, kind}});
    }
  };
  add("vote.sync.all|any|uni.pred", "%d0, %p", {1});
  add("vote.sync.ballot.b32", "%d0, !%p", {32});
  add("match.any.sync.b32|b64", "%d0, %a1", {32});
  add("match.all.sync.b32|b64", "%d0|%d1, %a1", {32, 1});
  add("redux.sync.add|min|max.<word>", "%d0, %a1", {32});
  add("redux.sync.<logic>.b32", "%d0, %a1", {32});
}

void addBarrierReductions(Probes& probes) {
  for (const std::string_view pattern : {"bar|barrier.red.popc.u32", "bar|barrier.red.and|or.pred"})
    for (const std::string& spelling : expand(pattern))
      probes.push_back({spelling,
                        fmt::format("setp.lt.u32 %p, %thread, 300;\n{} %d0, 0, %p;", spelling),
                        {lastType(spelling).bits},
                        {word}});
}

/// Each thread has a cell of its own, so order does not matter.
Probe atomicProbe(const std::string& spelling) {
  const auto words = wordsOf(spelling);
  const OperandKind kind = lastType(spelling);
  const bool returns = words[0] == "atom";
  const std::string_view cell = words[1] == "shared" ? "[%ownShared]" : "[%own]";
  return {.name = spelling,
          .body = fmt::format("st.{0}.b{1} {2}, %a0;\n{3} {4}{2}, %a1{5};\nld.{0}.b{1} %d0, {2};",
                              words[1], kind.bits, cell, spelling, returns ? "%d1, " : "",
                              words[2] == "cas" ? ", %a2" : ""),
          .results = std::vector(returns ? 2 : 1, kind.bits),
          .operands = {kind, kind, kind},
          .anyNan = words.back() == "f64"};
}

void addAtomics(Probes& probes) {
  for (const std::string_view pattern :
       {"atom|red.global|shared.<logic>.b32|b64", "atom|red.global|shared.add.<word>|u64|f32|f64",
        "atom|red.global|shared.add.noftz.<f16>|<bf16>", "atom|red.global|shared.min|max.<wide>",
        "atom|red.global|shared.inc|dec.u32", "atom.global|shared.exch.b32|b64",
        "atom.global|shared.cas.<bits>"})
    for (const std::string& spelling : expand(pattern))
      probes.push_back(atomicProbe(spelling));
}

void addVectorAtomics(Probes& probes) {
  for (const std::string_view pattern :
       {"atom.global.add.v2.f32", "atom.global.add|min|max.noftz.v2.f16x2|bf16x2"})
    for (const std::string& spelling : expand(pattern))
      probes.push_back(
          {spelling,
           fmt::format(
               "st.global.v2.b32 [%own], {{%a0, %a2}};\n{} {{%d2, %d3}}, [%own], {{%a1, %a3}};\n"
               "ld.global.v2.b32 {{%d0, %d1}}, [%own];",
               spelling),
           std::vector(4, 32U), std::vector(4, lastType(spelling))});
}

/// The instruction reads the warp's shared bytes, which four operands of each thread have filled.
Probe loadProbe(const std::string& spelling, unsigned count, unsigned bits,
                std::string_view source) {
  return {spelling,
          fmt::format("st.shared.v2.b64 [%ownShared], {{%a0, %a1}};\nst.shared.v2.b64 "
                      "[%ownShared+16], {{%a2, %a3}};\n"
                      "bar.warp.sync -1;\n{} {{{}}}, {};",
                      spelling, registerList('d', 0, count), source),
          std::vector(count, bits), std::vector(4, doubleWord)};
}

/// The results are the warp's shared bytes, which were zero before the store.
Probe storeProbe(const std::string& spelling, unsigned count, OperandKind kind,
                 std::string_view target, std::string_view stride) {
  return {
      spelling,
      fmt::format(
          "st.shared.v2.b64 [%ownShared], {{0, 0}};\nst.shared.v2.b64 [%ownShared+16], {{0, 0}};\n"
          "bar.warp.sync -1;\n{} {}, {{{}}}{};\nbar.warp.sync -1;\n"
          "ld.shared.v2.b64 {{%d0, %d1}}, [%ownShared];\nld.shared.v2.b64 {{%d2, %d3}}, "
          "[%ownShared+16];",
          spelling, target, registerList('a', 0, count), stride),
      std::vector(4, 64U), std::vector(count, kind)};
}

void addRowTransfers(Probes& probes) {
  for (const std::string& spelling :
       expand("ldmatrix|stmatrix.sync.aligned.m8n8.x1|x2|x4.trans?.shared.b16")) {
    const unsigned count = wordsOf(spelling)[4][1] - '0';
    probes.push_back(spelling.starts_with("ld")
                         ? loadProbe(spelling, count, 32, "[%ownShared]")
                         : storeProbe(spelling, count, word, "[%ownShared]", ""));
  }
}

Probe fragmentProbe(const std::string& spelling) {
  const auto words = wordsOf(spelling);
  const Modifiers m = *readModifiers(words, "");
  const Matrix matrix = words[2] == "a"   ? Matrix::A
                        : words[2] == "b" ? Matrix::B
                                          : Matrix::Accumulator;
  const Fragment fragment{matrix, m.m, m.n, m.k, m.type()};
  const unsigned count =
      matrix != Matrix::Accumulator && words.back() == "f16" ? 8 : fragment.registers();
  const OperandKind kind = words.back() == "f64" ? doubleWord : word;
  // A row or column must take a multiple of 16 bytes.
  const unsigned stride = std::max(words[5] == "row" ? fragment.columns() : fragment.rows(),
                                   128 / fragment.elementBits());
  if (words[1] == "load")
    return loadProbe(spelling, count, kind.bits, fmt::format("[%warpShared], {}", stride));
  return storeProbe(spelling, count, kind, "[%warpShared]", fmt::format(", {}", stride));
}

void addFragmentTransfers(Probes& probes) {
  const auto add = [&](std::string_view shapes, std::string_view operands, std::string_view sums) {
    for (const auto& [start, types] :
         {std::pair{"load.a|b", operands}, {"load.c", sums}, {"store.d", sums}})
      for (const std::string& spelling :
           expand(fmt::format("wmma.{}.sync.aligned.row|col.{}.shared.{}", start, shapes, types)))
        probes.push_back(fragmentProbe(spelling));
  };
  add("<tile>", "f16|bf16|s8|u8", "f16|f32|s32");
  add("m16n16k8", "tf32", "f32");
  add("m8n8k4", "f64", "f64");
}

} // namespace

std::vector<Probe> machineProbes() {
  Probes probes;
  for (const auto add : {addShuffles, addCollectives, addBarrierReductions, addAtomics,
                         addVectorAtomics, addRowTransfers, addFragmentTransfers})
    add(probes);
  return probes;
}

} // namespace cureduce::emulator::conformance
