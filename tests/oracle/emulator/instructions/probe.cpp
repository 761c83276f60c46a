#include "tests/oracle/emulator/instructions/probe.h"

#include "kernel/values/descriptor_types.h"
#include "oracle/emulator/instructions/float_format.h"

namespace cureduce::emulator::conformance {
namespace {

using namespace instructions;

constexpr unsigned blockSize = 256;
constexpr unsigned columnBytes = threadCount * sizeof(Bits);

constexpr std::string_view frame = R"(.version 8.8
.target sm_90a
.address_size 64
.visible .entry probe(.param .u64 operands, .param .u64 results, .param .u64 scratch{}) {{
.shared .align 128 .b8 tile[8192];
.reg .b64 %in, %out, %own, %offset, %descriptor;
.reg .b32 %thread, %lane, %warp, %ownShared, %warpShared, %x, %y;
.reg .pred %p;
{}mov.u32 %x, %tid.x;
mov.u32 %y, %ctaid.x;
mad.lo.u32 %thread, %y, 256, %x;
and.b32 %lane, %x, 31;
shr.u32 %warp, %thread, 5;
mov.u32 %ownShared, tile;
mad.lo.u32 %ownShared, %x, 32, %ownShared;
mad.lo.s32 %warpShared, %lane, -32, %ownShared;
mul.wide.u32 %offset, %thread, 8;
ld.param.u64 %in, [operands];
ld.param.u64 %out, [results];
ld.param.u64 %own, [scratch];
add.u64 %in, %in, %offset;
add.u64 %out, %out, %offset;
mad.lo.u64 %own, %offset, 2, %own;
{}{}
{}ret;
}}
)";

std::string declaration(char bank, unsigned index, unsigned bits) {
  return bits == 1 ? fmt::format(".reg .pred %{}{};\n", bank, index)
                   : fmt::format(".reg .b{} %{}{};\n", bits, bank, index);
}

std::string load(unsigned index, unsigned bits) {
  if (bits == 1)
    return fmt::format("ld.global.b32 %x, [%in+{}];\nsetp.ne.b32 %a{}, %x, 0;\n",
                       index * columnBytes, index);
  return fmt::format("ld.global.b{} %a{}, [%in+{}];\n", bits, index, index * columnBytes);
}

std::string store(unsigned index, unsigned bits) {
  if (bits == 1)
    return fmt::format("selp.b32 %x, 1, 0, %d{};\nst.global.b32 [%out+{}], %x;\n", index,
                       index * columnBytes);
  return fmt::format("st.global.b{} [%out+{}], %d{};\n", bits, index * columnBytes, index);
}

std::vector<Bits> wordsIn(const Blob& blob) {
  std::vector<Bits> words(blob.size() / sizeof(Bits));
  std::memcpy(words.data(), blob.bytes().data(), blob.size());
  return words;
}

/// Thousands of probes share a few dozen kinds of operands.
const Blob& operandBlob(const Probe& probe) {
  static std::map<std::string, Blob> known;
  std::string key;
  for (const auto& [bits, element, small] : probe.operands)
    key += fmt::format("{} {} {} {},", bits, element.bits, element.fractionBits, small);
  const auto [entry, isNew] = known.try_emplace(key);
  if (isNew) {
    const std::vector<Bits> values = operandsOf(probe.operands);
    Bytes bytes(values.size() * sizeof(Bits));
    std::memcpy(bytes.data(), values.data(), bytes.size());
    entry->second = Blob(std::move(bytes));
  }
  return entry->second;
}

Region regionOf(const auto& descriptor, const Probe& probe) {
  const auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof descriptor>>(descriptor);
  return {.name = "descriptor",
          .size = bytes.size(),
          .content = Blob(Bytes(bytes.begin(), bytes.end())),
          .relocations = {{.buffer = probe.writes ? 2U : 0U}}};
}

void clearUnspecified(const Probe& probe, std::span<Bits> results) {
  const std::vector<Bits> values = operandValues(probe);
  std::vector<Lanes> operands(probe.operands.size());
  for (unsigned first = 0; first < threadCount; first += warpSize) {
    std::vector<const Lanes*> pointers;
    for (unsigned index = 0; index < operands.size(); ++index) {
      std::copy_n(&values[index * threadCount + first], warpSize, operands[index].begin());
      pointers.push_back(&operands[index]);
    }
    Lanes open;
    Lanes* const result = &open;
    probe.operation->unspecified(*probe.operation, &result, pointers.data());
    for (unsigned lane = 0; lane < warpSize; ++lane)
      if (open[lane] != 0)
        results[first + lane] = 0;
  }
}

} // namespace

std::vector<Probe> allProbes() {
  std::vector<Probe> probes = computingProbes();
  for (const auto more : {machineProbes, asyncProbes, productProbes, textureProbes})
    std::ranges::move(more(), std::back_inserter(probes));
  return probes;
}

OperandKind kindNamed(std::string_view typeName) {
  const DataType type = *dataTypeNamed(typeName);
  return {type.bits * (type.packed ? 2U : 1U), type};
}

const std::string_view filledBox = R"(.shared .align 1024 .b8 box[8192];
.reg .b32 %box, %slot;
.reg .pred %first;
mov.u32 %box, box;
mov.u32 %x, %tid.x;
setp.eq.u32 %first, %x, 0;
mad.lo.u32 %slot, %x, 32, %box;
st.shared.v2.b64 [%slot], {%a0, %a1};
st.shared.v2.b64 [%slot+16], {%a2, %a3};
fence.proxy.async;
bar.sync 0;
)";

std::string registerList(char bank, unsigned first, unsigned count) {
  std::string list;
  for (unsigned index = first; index < first + count; ++index)
    list += fmt::format("{}%{}{}", index == first ? "" : ", ", bank, index);
  return list;
}

unsigned bitsOf(char letter) {
  if (letter == 'p')
    return 1;
  return 8U << std::string_view("chwlCHWL..fd").find(letter) % 4;
}

Module moduleOf(const Probe& probe) {
  std::string declarations;
  std::string loads;
  std::string stores;
  for (unsigned index = 0; index < probe.operands.size(); ++index) {
    declarations += declaration('a', index, probe.operands[index].bits);
    loads += load(index, probe.operands[index].bits);
  }
  for (unsigned index = 0; index < probe.results.size(); ++index) {
    declarations += declaration('d', index, probe.results[index]);
    stores += store(index, probe.results[index]);
  }
  std::string_view parameter;
  if (probe.map) {
    parameter = ", .param .align 64 .b8 described[128]";
    loads += "mov.u64 %descriptor, described;\ncvta.param.u64 %descriptor, %descriptor;\n";
  } else if (probe.texture) {
    parameter = ", .param .u64 described";
    loads += "ld.param.u64 %descriptor, [described];\n";
  }
  return {.ptx = fmt::format(frame, parameter, declarations, loads, probe.body, stores),
          .kernelSymbol = "probe"};
}

Inputs inputsOf(const Probe& probe) {
  const Blob& operands = operandBlob(probe);
  Inputs inputs{.launch = {.grid = {threadCount / blockSize}, .block = {blockSize}},
                .buffers = {{.name = "operands", .size = operands.size(), .content = operands},
                            {.name = "results", .size = probe.results.size() * columnBytes},
                            {.name = "scratch", .size = 2 * columnBytes}}};
  for (std::uint32_t buffer = 0; buffer < inputs.buffers.size(); ++buffer)
    inputs.parameters.push_back(
        {.name = inputs.buffers[buffer].name, .size = 8, .relocations = {{.buffer = buffer}}});
  inputs.launch.cluster.x = probe.hasClusters ? 2 : 1;
  if (probe.map) {
    inputs.parameters.push_back(regionOf(*probe.map, probe));
    inputs.parameters.back().tensorMaps = {0};
  } else if (probe.texture) {
    inputs.parameters.push_back({.name = "handle", .size = 8, .relocations = {{.buffer = 3}}});
    inputs.types.emplace_back();
    const TypeId handle = addHandleType(inputs.types, probe.writes ? surfaceKey : textureKey);
    inputs.buffers.push_back(regionOf(*probe.texture, probe));
    inputs.buffers.back().type = inputs.types[handle].element;
  }
  return inputs;
}

std::vector<Bits> operandValues(const Probe& probe) { return wordsIn(operandBlob(probe)); }

std::vector<Bits> resultValues(const Probe& probe, const Execution& execution) {
  std::vector<Bits> results = wordsIn(execution.buffers.at(1));
  if (probe.operation && probe.operation->unspecified)
    clearUnspecified(probe, results);
  if (probe.anyNan)
    std::ranges::replace_if(results, [](Bits bits) { return isNan(f64, bits); }, canonicalNan(f64));
  return results;
}

} // namespace cureduce::emulator::conformance
