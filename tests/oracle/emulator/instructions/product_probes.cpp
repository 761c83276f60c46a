// Probes of `wgmma` and of the sparse `mma`, on small numbers whose sums are exact.
#include "oracle/emulator/instructions/pattern.h"
#include "tests/oracle/emulator/instructions/probe.h"

namespace cureduce::emulator::conformance {
namespace {

using instructions::expand;
using instructions::wordsOf;
using Probes = std::vector<Probe>;

OperandKind smallOf(std::string_view type, unsigned bits) {
  return {bits, kindNamed(type).element, true};
}

/// Makes valid metadata in %y from the random bits of an operand.
std::string metadataFrom(unsigned operand, std::string_view type) {
  std::string text = "mov.b32 %y, 0;\n";
  for (unsigned chunk = 0; chunk < 8; ++chunk)
    text += fmt::format("mad.lo.u32 %a{0}, %a{0}, 0x9e3779b1, %thread;\nshr.u32 %x, %a{0}, 29;\n"
                        "shl.b32 %x, %x, 2;\nshr.b32 %x, {1}, %x;\nbfi.b32 %y, %x, %y, {2}, 4;\n",
                        operand, type == "tf32" ? "0xe4e44e4e" : "0xe4ed9c84", 4 * chunk);
  return text;
}

/// The fields of a descriptor, in bytes.
struct Layout {
  unsigned swizzle = 0;
  unsigned leading = 128;
  unsigned stride = 256;
  unsigned start = 0;
  unsigned firstLine = 0;
  bool isTransposed = false;

  std::string into(std::string_view target) const {
    const std::uint64_t mode = swizzle == 0 ? 0 : 9 - std::bit_width(swizzle);
    return fmt::format("add.u32 %x, %box, {1};\nbfe.u32 %x, %x, 4, 14;\ncvt.u64.u32 {0}, %x;\n"
                       "or.b64 {0}, {0}, {2:#x};\n",
                       target, start,
                       mode << 62 | std::uint64_t{firstLine} << 49 |
                           std::uint64_t{stride / 16} << 32 | leading / 16 << 16);
  }
  std::string name() const {
    return fmt::format("{} {} {} {} {}{}", swizzle, leading, stride, start, firstLine,
                       isTransposed ? " transposed" : "");
  }
};

struct GroupProduct {
  /// Those of D, A and B.
  std::string types;
  unsigned columns = 16;
  /// None for registers.
  std::optional<Layout> a;
  Layout b;
  std::optional<unsigned> selector;
  bool adds = true;
  std::string_view signs = "1, 1";
};

Probe probeOf(const GroupProduct& product) {
  std::vector<std::string_view> types = wordsOf(product.types);
  std::erase(types, "satfinite");
  const unsigned bits = types[1] == "tf32" ? 32 : kindNamed(types[1]).element.bits;
  const unsigned sums = product.columns / (types[0] == "f16" ? 4 : 2);
  const std::string spelling =
      fmt::format("wgmma.mma_async{}.sync.aligned.m64n{}k{}.{}", product.selector ? ".sp" : "",
                  product.columns, (product.selector ? 512 : 256) / bits, product.types);
  std::string rest = product.selector ? fmt::format(", %y, {}", *product.selector) : "";
  rest += ", %p";
  if (types[0] != "s32")
    rest += fmt::format(", {}", product.signs);
  if (bits == 16 && product.a)
    rest += fmt::format(", {:d}", product.a->isTransposed);
  if (bits == 16)
    rest += fmt::format(", {:d}", product.b.isTransposed);

  Probe probe{fmt::format("{} A {}, B {}{}{}", spelling, product.a ? product.a->name() : "held",
                          product.b.name(), rest, product.adds ? "" : ", anew"),
              fmt::format("{}.reg .b64 %ma, %mb;\n{}{}{}", filledBox,
                          product.a.value_or(Layout{}).into("%ma"), product.b.into("%mb"),
                          metadataFrom(9, types[1])),
              std::vector(sums, 32U),
              std::vector(4, smallOf(types[2] == "tf32" ? "f32" : types[2], 64))};
  probe.operands.resize(8, smallOf(types[1], 32));
  probe.operands.push_back(smallOf(types[0], 32));
  probe.operands.push_back(kindNamed("b32"));
  for (unsigned sum = 0; sum < sums; ++sum)
    probe.body += fmt::format("mov.b32 %d{}, %a8;\n", sum);
  probe.body +=
      fmt::format("setp.eq.u32 %p, {:d}, 1;\nwgmma.fence.sync.aligned;\n{} {{{}}}, {}, %mb{};\n"
                  "wgmma.commit_group.sync.aligned;\nwgmma.wait_group.sync.aligned 0;",
                  product.adds, spelling, registerList('d', 0, sums),
                  product.a ? "%ma" : "{%a4, %a5, %a6, %a7}", rest);
  return probe;
}

void addGroupProducts(Probes& probes) {
  const auto add = [&](const GroupProduct& product) {
    // Without a wide swizzle, two of the layouts below are one.
    if (Probe probe = probeOf(product); std::ranges::count(probes, probe.name, &Probe::name) == 0)
      probes.push_back(std::move(probe));
  };
  for (const std::string_view pattern :
       {"f16|f32.f16.f16", "f32.bf16.bf16", "f32.tf32.tf32", "f16|f32.e4m3|e5m2.e4m3|e5m2",
        "s32.s8|u8.s8|u8", "satfinite.s32.s8.s8"})
    for (const std::string& types : expand(pattern)) {
      const bool hasBytes = !types.ends_with("16") && !types.ends_with("32");
      add({.types = types});
      add({.types = types, .b = {.swizzle = 128, .stride = 1024}, .adds = false});
      for (unsigned selector = 0; selector < (hasBytes ? 1 : 2); ++selector)
        add({.types = types, .b = {.stride = 512}, .selector = selector});
      // The box holds numbers of one type.
      if (const auto words = wordsOf(types); words.back() == words[words.size() - 2]) {
        add({.types = types, .a = Layout{.start = 1024}});
        add({.types = types, .a = Layout{.start = 1024}, .b = {64, 16, 512}, .selector = 0});
      }
    }
  const std::string halves = "f32.f16.f16";
  for (const std::string_view signs : {"-1, 1", "1, -1", "-1, -1"})
    add({.types = halves, .signs = signs});
  for (const unsigned columns : {8, 24, 96, 256})
    add({.types = halves, .columns = columns});
  for (const unsigned swizzle : {0, 32, 64, 128})
    for (const bool isTransposed : {false, true}) {
      const unsigned tile = 8 * std::max(swizzle, 16U);
      for (const Layout& layout :
           {Layout{swizzle, 2 * tile, tile, 0, 0, isTransposed},
            Layout{swizzle, tile, isTransposed || swizzle < 128 ? 2 * tile : 0, 0, 0, isTransposed},
            Layout{swizzle, 2 * tile, tile, isTransposed ? tile : swizzle / 2 / 32 * 32, 0,
                   isTransposed}}) {
        add({.types = halves, .a = layout});
        add({.types = halves, .columns = isTransposed ? 128U : 32U, .b = layout});
      }
    }
  for (const unsigned firstLine : {0, 3})
    add({.types = halves, .b = {128, 16, 1024, 384, firstLine}});
  add({.types = halves, .b = {128, 2048, 1024, 0, 0, true}, .selector = 1});
}

void addSparseProducts(Probes& probes) {
  const auto add = [&](std::string_view pattern, unsigned registers, unsigned selectors) {
    for (const std::string& spelling :
         expand(fmt::format("mma.sp|sp::ordered_metadata.sync.aligned.{}", pattern)))
      for (unsigned selector = 0; selector < selectors; ++selector) {
        const std::vector<std::string_view> words = wordsOf(spelling);
        const auto types = std::span(words).last(4);
        const unsigned sums = types[0] == "f16" ? 2 : 4;
        Probe probe{fmt::format("{} {}", spelling, selector),
                    fmt::format("{}{} {{{}}}, {{{}}}, {{{}}}, {{{}}}, %y, {};",
                                metadataFrom(2 * registers + sums, types[1]), spelling,
                                registerList('d', 0, sums), registerList('a', 0, registers),
                                registerList('a', registers, registers),
                                registerList('a', 2 * registers, sums), selector),
                    std::vector(sums, 32U), std::vector(registers, smallOf(types[1], 32))};
        probe.operands.resize(std::size_t{2} * registers, smallOf(types[2], 32));
        probe.operands.resize(probe.operands.size() + sums, smallOf(types[3], 32));
        probe.operands.push_back(kindNamed("b32"));
        probes.push_back(std::move(probe));
      }
  };
  for (const std::string_view types : {"f16.f16.f16.f16", "f32.f16.f16.f32", "f32.bf16.bf16.f32"}) {
    add(fmt::format("m16n8k16.row.col.{}", types), 2, 4);
    add(fmt::format("m16n8k32.row.col.{}", types), 4, 2);
  }
  add("m16n8k8.row.col.f32.tf32.tf32.f32", 2, 4);
  add("m16n8k16.row.col.f32.tf32.tf32.f32", 4, 2);
  add("m16n8k32.row.col.s32.s8|u8.s8|u8.s32", 2, 2);
  add("m16n8k64.row.col.s32.s8|u8.s8|u8.s32", 4, 1);
  add("m16n8k64.row.col.f32.e4m3|e5m2.e4m3|e5m2.f32", 4, 1);
}

} // namespace

std::vector<Probe> productProbes() {
  Probes probes;
  addGroupProducts(probes);
  addSparseProducts(probes);
  return probes;
}

} // namespace cureduce::emulator::conformance
