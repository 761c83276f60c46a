// Probes of `mbarrier`, clusters, bulk copies, tensor maps and registers of 128 bits.
#include "oracle/emulator/instructions/pattern.h"
#include "tests/oracle/emulator/instructions/probe.h"

namespace cureduce::emulator::conformance {
namespace {

using instructions::expand;
using instructions::wordsOf;
using Element = TensorMap::Element;
using Probes = std::vector<Probe>;

constexpr std::string_view meetCluster = "barrier.cluster.arrive;\nbarrier.cluster.wait;\n";
constexpr std::string_view meetBlock = "bar.sync 0;\n";

/// Each reads the box in the end.
Probe boxProbe(std::string name, const std::string& body, std::string_view type = "b64") {
  return {std::move(name),
          fmt::format("{}{}\nld.shared.v2.b64 {{%d0, %d1}}, [%slot];\n"
                      "ld.shared.v2.b64 {{%d2, %d3}}, [%slot+16];",
                      filledBox, body),
          {64, 64, 64, 64},
          std::vector(4, OperandKind{64, kindNamed(type).element})};
}

/// Between the making of the barrier at %gate and the end of its first phase. In a cluster, %peer
/// is the other block's rank.
std::string awaiting(unsigned bytes, const std::string& work, bool hasClusters = false) {
  return fmt::format(R"(.shared .align 8 .b64 gate;
.reg .b32 %gate, %peer, %far, %farGate;
.reg .b64 %base;
mov.u32 %gate, gate;
mov.u32 %peer, %cluster_ctarank;
xor.b32 %peer, %peer, 1;
sub.u64 %base, %in, %offset;
@%first mbarrier.init.shared.b64 [%gate], 1;
fence.mbarrier_init.release.cluster;
fence.proxy.async;
{0}@%first mbarrier.arrive.expect_tx.shared.b64 _, [%gate], {1};
{2}
wait:
mbarrier.try_wait.parity.acquire.cluster.shared.b64 %p, [%gate], 0;
@!%p bra wait;
{0})",
                     hasClusters ? meetCluster : meetBlock, bytes, work);
}

/// The first thread writes from the box to global memory, where each thread's %own has %a2 and %a3.
/// A block has 4 KiB there.
Probe storeProbe(std::string name, const std::string& store, std::string_view type) {
  Probe probe = boxProbe(std::move(name), "", type);
  probe.results = {64, 64};
  probe.writes = true;
  probe.body = fmt::format(R"({}st.global.v2.b64 [%own], {{%a2, %a3}};
fence.proxy.async;
bar.sync 0;
@!%first bra done;
{}
cp.async.bulk.commit_group;
cp.async.bulk.wait_group.read 0;
cp.async.bulk.wait_group 0;
done:
bar.sync 0;
ld.volatile.global.v2.b64 {{%d0, %d1}}, [%own];)",
                           filledBox, store);
  return probe;
}

/// Each thread has a barrier of its own, which expects three arrivals.
void addBarriers(Probes& probes) {
  const auto add = [&](std::string_view name, std::string_view steps) {
    probes.push_back({fmt::format("mbarrier.{}", name),
                      fmt::format(R"(.reg .b64 %state;
and.b32 %x, %a0, 1;
add.u32 %x, %x, 1;
and.b32 %y, %a1, 16;
mov.b32 %d2, 0;
mbarrier.init.shared.b64 [%ownShared], 3;
mbarrier.arrive.shared.b64 %state, [%ownShared];
{}
mbarrier.test_wait.shared.b64 %d0, [%ownShared], %state;
mbarrier.test_wait.parity.shared.b64 %d1, [%ownShared], 1;)",
                                  steps),
                      {1, 1, 32},
                      {kindNamed("b32"), kindNamed("b32")}});
  };
  const std::string rest = "\nmbarrier.arrive.shared.b64 _, [%ownShared], 2;";
  add("arrive", "mbarrier.arrive.release.cta.shared::cta.b64 _, [%ownShared], %x;");
  add("arrive_drop", "mbarrier.arrive_drop.shared.b64 _, [%ownShared], 2;\n"
                     "setp.eq.u32 %p, %x, 1;\n@%p mbarrier.arrive.shared.b64 _, [%ownShared];\n"
                     "@!%p mov.b32 %d2, 1;\n@%p mbarrier.arrive.shared.b64 %state, [%ownShared];");
  add("pending_count", "mbarrier.arrive.noComplete.shared.b64 %state, [%ownShared], 1;\n"
                       "mbarrier.pending_count.b64 %d2, %state;");
  add("expect_tx", "mbarrier.expect_tx.shared.b64 [%ownShared], %y;" + rest);
  add("complete_tx", "mbarrier.arrive.expect_tx.shared.b64 _, [%ownShared], 16;\n"
                     "mbarrier.complete_tx.shared.b64 [%ownShared], %y;\n"
                     "mbarrier.arrive.shared.b64 _, [%ownShared];");
  add("inval", "mbarrier.inval.shared.b64 [%ownShared];\n"
               "mbarrier.init.shared.b64 [%ownShared], %x;\n"
               "mbarrier.arrive.shared.b64 %state, [%ownShared];");
  for (const bool adds : {true, false})
    add(adds ? "after copies" : "after copies, noinc",
        fmt::format("cp.async.ca.shared.global [%ownShared+16], [%in], 4;\n"
                    "cp.async.mbarrier.arrive{}.shared.b64 [%ownShared];\n"
                    "mbarrier.arrive.shared.b64 _, [%ownShared], {};\n"
                    "wait:\nmbarrier.try_wait.shared.b64 %p, [%ownShared], %state, 1000;\n"
                    "@!%p bra wait;\nld.shared.b32 %d2, [%ownShared+16];",
                    adds ? "" : ".noinc", 1 + adds));
}

void addClusters(Probes& probes) {
  const std::size_t first = probes.size();
  for (const std::string_view name :
       {"clusterid.x", "nclusterid.x", "cluster_ctaid.x", "cluster_nctaid.x", "cluster_ctarank",
        "cluster_nctarank", "cluster_nctaid.y"})
    probes.push_back({fmt::format("%{}", name), fmt::format("mov.u32 %d0, %{};", name), {32}});
  const std::string mapped = "mapa.shared::cluster.u32 %far, %slot, %peer;\n"
                             "mapa.shared::cluster.u32 %farGate, %gate, %peer;\n";
  const auto add = [&](const std::string& name, unsigned bytes, const std::string& work) {
    probes.push_back(boxProbe(name, awaiting(bytes, mapped + work, true)));
  };
  add("ld.shared::cluster", 0,
      "ld.shared::cluster.b64 %a0, [%far+8];\nst.shared.b64 [%slot], %a0;");
  add("st.shared::cluster", 0, "st.shared::cluster.b64 [%far+8], %a0;");
  add("red.shared::cluster", 0, "red.cluster.shared::cluster.add.u64 [%far], %a1;");
  add("getctarank", 0, "getctarank.shared::cluster.u32 %x, %far;\nst.shared.b32 [%slot], %x;");
  add("mapa.u64", 0,
      "cvt.u64.u32 %base, %slot;\ncvta.shared.u64 %base, %base;\nmapa.u64 %base, %base, %peer;\n"
      "atom.cluster.exch.b64 %a0, [%base], %a1;\nst.b64 [%base+16], %a0;");
  const std::string counted = "shared::cluster.mbarrier::complete_tx::bytes";
  add("st.async.b64", 2048, "st.async.weak." + counted + ".b64 [%far], %a1, [%farGate];");
  add("st.async.v2.b64", 4096, "st.async." + counted + ".v2.b64 [%far], {%a3, %a2}, [%farGate];");
  for (const std::string& kind : expand("add|min|max|inc|dec.u32"))
    add("red.async." + kind, 1024,
        fmt::format("cvt.u32.u64 %x, %a1;\nred.async.relaxed.cluster.{}.{} [%far], %x, [%farGate];",
                    counted, kind));
  const std::string copy = ".shared::cluster.shared::cta.mbarrier::complete_tx::bytes";
  const std::string halves = " [%far], [%slot+4096], 4096, [%farGate];";
  add("cp.async.bulk to a block", 4096, "@%first cp.async.bulk" + copy + halves);
  for (const std::string& kind : expand("add|min|max.s32"))
    add("cp.reduce.async.bulk to a block." + kind, 4096,
        fmt::format("@%first cp.reduce.async.bulk{}.{}{}", copy, kind, halves));
  const std::string own = "mad.lo.u32 %x, %peer, 1024, %box;\n@%first cp.async.bulk";
  const std::string multicast =
      ".shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%x], ";
  add("cp.async.bulk.multicast", 1024, own + multicast + "[%in], 512, [%gate], 3;");
  add("cp.async.bulk.tensor.multicast", 1024,
      own + ".tensor.2d" + multicast + "[%descriptor, {0, %peer}], [%gate], 3;");
  probes.back().map = {.strides = {256}, .dims = {256, 8}, .box = {64, 8}, .swizzle = 64};
  for (Probe& probe : std::span(probes).subspan(first))
    probe.hasClusters = true;
}

void addRanges(Probes& probes) {
  for (const std::string_view space : {"shared::cluster", "shared::cta"})
    probes.push_back(boxProbe(
        fmt::format("cp.async.bulk.{}.global", space),
        awaiting(1040, fmt::format("@%first cp.async.bulk.prefetch.L2.global [%in], 1040;\n"
                                   "@%first cp.async.bulk.{}.global.mbarrier::complete_tx::bytes "
                                   "[%box+48], [%in], 1040, [%gate];",
                                   space))));
  const std::string operands = " [%own], [%box], 4080;";
  const std::string store = ".async.bulk.global.shared::cta.bulk_group";
  probes.push_back(storeProbe("cp" + store, "cp" + store + operands, "b64"));
  for (const std::string_view pattern :
       {"add|min|max.u32|s32|u64", "inc|dec.u32", "min|max.s64", "and|or|xor.b32|b64",
        "add.noftz.f16|bf16", "add.f32", "min|max.f16|bf16"})
    for (const std::string& kind : expand(pattern)) {
      const std::string spelling = fmt::format("cp.reduce{}.{}", store, kind);
      probes.push_back(storeProbe(spelling, spelling + operands, wordsOf(kind).back()));
    }
}

std::string nameOf(const TensorMap& map, std::string_view corner) {
  const unsigned rank = map.rank();
  return fmt::format("type {}, box {} by {} of {}, swizzle {}{}, at {}", int(map.element),
                     fmt::join(std::span(map.box).first(rank), " "),
                     fmt::join(std::span(map.elementStrides).first(rank), " "),
                     fmt::join(std::span(map.dims).first(rank), " "), map.swizzle,
                     map.fillsNan != 0 ? ", NaN" : "", corner);
}

std::string loadOf(const TensorMap& map, std::string_view corner, unsigned at = 0) {
  unsigned bytes = map.box[0] * map.elementBytes();
  for (unsigned dimension = 1; dimension < map.rank(); ++dimension)
    bytes *= llvm::divideCeil(map.box[dimension], map.strideOfElements(dimension));
  return awaiting(bytes,
                  fmt::format("@%first cp.async.bulk.tensor.{}d.shared::cluster.global.tile."
                              "mbarrier::complete_tx::bytes [%box+{}], [%descriptor, {{{}}}], "
                              "[%gate];",
                              map.rank(), at, corner));
}

void addTensorLoads(Probes& probes) {
  const auto add = [&](const TensorMap& map, std::string_view corner, unsigned at = 0) {
    probes.push_back(boxProbe(fmt::format("tensor load to {}: {}", at, nameOf(map, corner)),
                              loadOf(map, corner, at),
                              map.element >= Element::FloatFlushed ? "f32" : "b64"));
    probes.back().map = map;
  };
  for (const std::uint8_t swizzle : {0, 32, 64, 128})
    for (std::uint16_t row = 16; row <= std::uint16_t(swizzle != 0 ? swizzle : 256); row *= 2)
      for (const unsigned at : {0, 384})
        add({.strides = {400}, .dims = {390, 40}, .box = {row, 19}, .swizzle = swizzle}, "32, 3",
            at);
  for (int number = 0; number <= int(Element::Tf32Flushed); ++number)
    for (const std::string_view corner : {"-16, -2", "16, 4"})
      add({.strides = {256},
           .dims = {21, 7},
           .box = {32, 6},
           .element = Element(number),
           .fillsNan = number >= int(Element::Half)},
          corner);
  add({.dims = {1000}, .box = {256}, .element = Element::Uint16}, "800");
  add({.strides = {64, 1024}, .dims = {64, 9, 9}, .box = {32, 4, 3}, .swizzle = 32}, "48, 7, -1");
  add({.strides = {32, 256, 2048}, .dims = {32, 5, 5, 5}, .box = {16, 2, 3, 4}}, "16, 1, 3, 2");
  add({.strides = {16, 64, 256, 1024}, .dims = {16, 3, 3, 3, 3}, .box = {16, 2, 2, 2, 2}},
      "0, 2, 1, 0, -1");
  add({.strides = {64, 1024}, .dims = {64, 9, 9}, .box = {32, 7, 6}, .elementStrides = {1, 2, 3}},
      "16, 3, 1");
}

/// Each block has 32 rows of 128 bytes.
void addTensorStores(Probes& probes) {
  const auto add = [&](const TensorMap& map, std::string_view operation, std::string_view type) {
    probes.push_back(storeProbe(
        fmt::format("tensor store{}: {}", operation, nameOf(map, "16, 1")),
        fmt::format("mov.u32 %y, %ctaid.x;\ncp{}.async.bulk.tensor.3d.global.shared::cta{}.tile."
                    "bulk_group [%descriptor, {{{}, 1, %y}}], [%box];",
                    operation.empty() ? "" : ".reduce", operation, 16 / map.elementBytes()),
        type));
    probes.back().map = map;
  };
  for (const std::uint8_t swizzle : {0, 32, 64, 128})
    for (const std::uint16_t row : {16, swizzle != 0 ? int{swizzle} : 128})
      add({.strides = {128, 4096}, .dims = {96, 20, 4}, .box = {row, 24, 1}, .swizzle = swizzle},
          "", "b64");
  const auto reduce = [&](Element element, std::string_view type, std::string_view operations) {
    for (const std::string& operation : expand(operations))
      add({.strides = {128, 4096}, .dims = {16, 20, 4}, .box = {16, 24, 1}, .element = element},
          "." + operation, type);
  };
  reduce(Element::Uint32, "u32", "add|min|max|inc|dec|and|or|xor");
  reduce(Element::Int32, "s32", "add|min|max");
  reduce(Element::Uint64, "u64", "add|min|max|and|or|xor");
  reduce(Element::Int64, "s64", "min|max");
  reduce(Element::Half, "f16", "add|min|max");
  reduce(Element::BFloat16, "bf16", "add|min|max");
  reduce(Element::Float, "f32", "add");
}

/// The first warp makes a map in shared memory, and publishes it at the block's first %own.
void addMadeMaps(Probes& probes) {
  for (const auto [number, element] : {std::pair{0, Element::Uint8},
                                       {6, Element::Half},
                                       {7, Element::Float},
                                       {9, Element::Double},
                                       {10, Element::BFloat16}}) {
    TensorMap map{.strides = {256}, .dims = {20, 7}, .box = {0, 8}, .element = element};
    map.box[0] = 64 / map.elementBytes();
    std::string fields;
    for (const auto& [field, value] :
         {std::pair<std::string_view, std::string>{"global_address", "%descriptor"},
          {"rank", "1"},
          {"box_dim", fmt::format("0, {}", map.box[0])},
          {"box_dim", "1, 8"},
          {"global_dim", "0, 20"},
          {"global_dim", "1, 7"},
          {"global_stride", "0, 256"},
          {"element_stride", "0, 1"},
          {"element_stride", "1, 1"},
          {"elemtype", std::to_string(number)},
          {"interleave_layout", "0"},
          {"swizzle_mode", "2"},
          {"fill_mode", number == 0 ? "0" : "1"}})
      fields += fmt::format(
          "@%first tensormap.replace.tile.{}.shared::cta.b1024.b{} [%warpShared], {};\n", field,
          field == "global_address" || field == "global_stride" ? 64 : 32, value);
    probes.push_back(boxProbe(fmt::format("tensormap.replace, type {}", number),
                              fmt::format(R"(st.shared.v4.b32 [%ownShared], {{0, 0, 0, 0}};
st.shared.v4.b32 [%ownShared+16], {{0, 0, 0, 0}};
bar.sync 0;
sub.u64 %descriptor, %in, %offset;
{}bar.sync 0;
setp.ge.u32 %p, %x, 32;
@%p bra made;
mad.wide.s32 %descriptor, %lane, -16, %own;
tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned [%descriptor], [%warpShared], 128;
fence.proxy.tensormap::generic.acquire.gpu [%descriptor], 128;
cvta.global.u64 %descriptor, %descriptor;
made:
{})",
                                          fields, loadOf(map, "0, 1"))));
  }
}

void addOthers(Probes& probes) {
  const auto wide = [&](std::string name, std::string_view work) {
    probes.push_back({std::move(name),
                      fmt::format(".reg .b128 %u, %v, %w;\nmov.b128 %u, {{%a0, %a1}};\n"
                                  "and.b64 %a2, %a2, 1;\nxor.b64 %a2, %a2, %a1;\n"
                                  "mov.b128 %v, {{%a0, %a2}};\nmov.b128 %w, {{%a3, %a0}};\n"
                                  "st.global.b128 [%own], %u;\n{}\nmov.b128 {{%d0, %d1}}, %v;\n"
                                  "ld.global.b128 %w, [%own];\nmov.b128 {{%d2, %d3}}, %w;",
                                  work),
                      {64, 64, 64, 64},
                      std::vector(4, kindNamed("b64"))});
  };
  wide("atom.exch.b128", "atom.global.exch.b128 %v, [%own], %w;");
  wide("atom.cas.b128", "atom.global.cas.b128 %v, [%own], %v, %w;");
  wide("ld.relaxed.b128", "st.relaxed.gpu.global.b128 [%own], %w;\n"
                          "ld.relaxed.gpu.global.b128 %v, [%own];");
  probes.push_back({"elect.sync", "elect.sync %d0|%d1, -1;", {32, 1}});
  probes.push_back({"griddepcontrol",
                    "griddepcontrol.launch_dependents;\ngriddepcontrol.wait;\nmov.b32 %d0, %a0;",
                    {32},
                    {kindNamed("b32")}});
  probes.push_back({"setmaxnreg",
                    "setmaxnreg.dec.sync.aligned.u32 24;\nmov.b32 %d0, %a0;",
                    {32},
                    {kindNamed("b32")}});
}

} // namespace

std::vector<Probe> asyncProbes() {
  Probes probes;
  for (const auto add : {addBarriers, addClusters, addRanges, addTensorLoads, addTensorStores,
                         addMadeMaps, addOthers})
    add(probes);
  return probes;
}

} // namespace cureduce::emulator::conformance
