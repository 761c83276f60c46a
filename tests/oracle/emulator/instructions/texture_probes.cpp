// Probes of textures and surfaces. The texels are small whole numbers, and places are multiples of
// a quarter, so that filtering is exact.
#include "oracle/emulator/instructions/pattern.h"
#include "tests/oracle/emulator/instructions/probe.h"

namespace cureduce::emulator::conformance {
namespace {

using Texel = Texture::Element;
using Memory = Texture::Memory;
using Probes = std::vector<Probe>;

/// %i0 to %i2 go from -32 to 95. %f0 to %f2 are those times a factor.
std::string placesTimes(double factor) {
  std::string text = ".reg .b32 %i<3>, %f<3>, %r<4>;\n";
  for (unsigned index = 0; index < 3; ++index)
    text += fmt::format("mul.lo.u32 %i{0}, %thread, {1};\nbfe.u32 %i{0}, %i{0}, {2}, 7;\n"
                        "sub.s32 %i{0}, %i{0}, 32;\ncvt.rn.f32.s32 %f{0}, %i{0};\n"
                        "mul.f32 %f{0}, %f{0}, 0f{3:08x};\n",
                        index, index == 0 ? 1 : 0x9e3779b1, 9 * index,
                        std::bit_cast<std::uint32_t>(float(factor)));
  return text;
}

Probe fetchProbe(const std::string& name, const Texture& texture, std::string_view spelling,
                 std::string_view places, std::string_view more = "") {
  Probe probe{fmt::format("{} {}", spelling, name),
              fmt::format("{}{} {{%r0, %r1, %r2, %r3}}, [%descriptor, {{{}}}]{};\n",
                          placesTimes(texture.hasNormalizedCoordinates != 0 ? 1.0 / 32 : 0.25),
                          spelling, places, more),
              std::vector(texture.channelCount(), 32U),
              std::vector(4, OperandKind{64,
                                         kindNamed(texture.element == Texel::Float  ? "f32"
                                                   : texture.element == Texel::Half ? "f16"
                                                                                    : "b8")
                                             .element,
                                         texture.element >= Texel::Half})};
  for (unsigned channel = 0; channel < texture.channelCount(); ++channel)
    probe.body += fmt::format("mov.b32 %d{0}, %r{0};\n", channel);
  probe.texture = texture;
  return probe;
}

void addFetches(Probes& probes) {
  for (const Texel element : {Texel::Uint8, Texel::Uint16, Texel::Uint32, Texel::Int8, Texel::Int16,
                              Texel::Int32, Texel::Half, Texel::Float})
    for (const std::uint8_t channels : {1, 2, 4})
      probes.push_back(fetchProbe(
          fmt::format("linear, type {} by {}", int(element), channels),
          {.size = {50}, .memory = Memory::Linear, .element = element, .channels = channels},
          element >= Texel::Half ? "tex.1d.v4.f32.s32" : "tex.1d.v4.s32.s32", "%i0"));

  struct Geometry {
    std::string_view name;
    std::array<std::uint32_t, 3> size;
    std::string_view places;
  };
  for (const auto& [name, size, places] : {Geometry{"1d", {8}, "%f0"},
                                           {"2d", {8, 16}, "%f0, %f1"},
                                           {"3d", {8, 8, 8}, "%f0, %f1, %f2, %f2"},
                                           {"a1d", {8, 0, 5}, "%lane, %f0"},
                                           {"a2d", {8, 8, 5}, "%lane, %f0, %f1, %f1"}})
    for (const std::uint8_t edge : {0, 1, 2, 3})
      for (const std::uint8_t mode : {0, 1, 2, 3})
        probes.push_back(
            fetchProbe(fmt::format("edge {}, filter {}, normalized {}", edge, mode % 2, mode / 2),
                       {.size = size,
                        .border = {3},
                        .element = Texel::Float,
                        .edges = {Texture::Edge{edge}, Texture::Edge{edge}, Texture::Edge{edge}},
                        .filtersLinearly = std::uint8_t(mode % 2),
                        .hasNormalizedCoordinates = std::uint8_t(mode / 2),
                        .isLayered = name.starts_with('a')},
                       fmt::format("tex.{}.v4.f32.f32", name), places));

  const Texture pitched{.pitch = 512,
                        .size = {11, 9},
                        .memory = Memory::Pitched,
                        .element = Texel::Float,
                        .channels = 2};
  probes.push_back(fetchProbe("pitched", pitched, "tex.2d.v4.f32.f32", "%f0, %f1"));
  probes.push_back(fetchProbe("pitched", pitched, "tex.2d.v4.f32.s32", "%i0, %i1"));
  probes.push_back(
      fetchProbe("pitched", pitched, "tex.level.2d.v4.f32.f32", "%f0, %f1", ", 0f00000000"));
  probes.push_back(fetchProbe("pitched", pitched, "tex.grad.2d.v4.f32.f32", "%f0, %f1",
                              ", {%f2, %f2}, {%f2, %f2}"));
  for (const std::string& spelling : instructions::expand("txq|suq.width|height|depth.b32")) {
    probes.push_back({spelling, spelling + " %d0, [%descriptor];", {32}, {kindNamed("b64")}});
    probes.back().texture = Texture{.size = {5, 6, 7}, .element = Texel::Uint32};
    probes.back().writes = spelling.starts_with("suq");
  }
}

/// Each thread has 16 bytes of the surface, and some reach beyond its edge.
void addSurfaces(Probes& probes) {
  struct Geometry {
    std::string_view name;
    std::array<std::uint32_t, 3> size;
    std::string_view places;
  };
  for (const auto& [name, size, places] : {Geometry{"1d", {1000}, "%i0"},
                                           {"2d", {30, 31}, "%i1, %warp"},
                                           {"3d", {30, 4, 7}, "%i1, %x, %y, %y"},
                                           {"a1d", {30, 0, 32}, "%warp, %i1"},
                                           {"a2d", {30, 4, 8}, "%y, %i1, %x, %x"}})
    for (const std::string_view type : {"b32", "v2.b32", "v4.b32"}) {
      const unsigned count = type == "b32" ? 1 : type[1] - '0';
      Probe probe{fmt::format("sust and suld.b.{}.{}", name, type),
                  fmt::format(".reg .b32 %i<2>;\nmul.lo.u32 %i0, %thread, {0};\n"
                              "mul.lo.u32 %i1, %lane, {0};\nand.b32 %x, %warp, 3;\n"
                              "shr.u32 %y, %warp, 2;\n"
                              "sust.b.{1}.{2}.zero [%descriptor, {{{3}}}], {{{4}}};\n"
                              "suld.b.{1}.{2}.zero {{{5}}}, [%descriptor, {{{3}}}];",
                              4 * count, name, type, places, registerList('a', 0, count),
                              registerList('d', 0, count)),
                  std::vector(count, 32U), std::vector(count, kindNamed("b32"))};
      probe.texture = Texture{.size = size,
                              .element = Texel::Uint32,
                              .channels = std::uint8_t(count),
                              .isLayered = name.starts_with('a')};
      probe.writes = true;
      probes.push_back(std::move(probe));
    }
}

} // namespace

std::vector<Probe> textureProbes() {
  Probes probes;
  addFetches(probes);
  addSurfaces(probes);
  return probes;
}

} // namespace cureduce::emulator::conformance
