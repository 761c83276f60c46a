#include "oracle/evidence/block_search.h"

#include "oracle/emulator/cluster_grid.h"
#include "ptx/listing.h"

#include <llvm/ADT/STLExtras.h>
#include <numeric>

namespace cureduce {
namespace {

/// Two numbers of 32 bits: the first cluster that runs, and how many do.
constexpr const char* rangeName = "cureduce_clusters";

/// The driver compiles its PTX, so the block's number never reaches the code under suspicion.
Module withEarlyExit(const Module& module, Dim3 clusters, Dim3 shape) {
  const std::vector<ptx::Item> items = ptx::readListing(module.ptx);
  const ptx::Item& kernel = *llvm::find_if(items, [&](const ptx::Item& item) {
    return item.name == module.kernelSymbol && !item.body.empty();
  });
  std::string exit =
      "{\n.reg .b32 %cureduce_n, %cureduce_t;\n.reg .pred %cureduce_p;\nmov.u32 %cureduce_n, 0;\n";
  for (const auto& [axis, size] : {std::pair('z', &Dim3::z), {'y', &Dim3::y}, {'x', &Dim3::x}})
    exit += fmt::format("mov.u32 %cureduce_t, %ctaid.{};\ndiv.u32 %cureduce_t, %cureduce_t, {};\n"
                        "mad.lo.u32 %cureduce_n, %cureduce_n, {}, %cureduce_t;\n",
                        axis, shape.*size, clusters.*size);
  exit += fmt::format(
      "ld.global.u32 %cureduce_t, [{0}];\nsub.u32 %cureduce_n, %cureduce_n, %cureduce_t;\n"
      "ld.global.u32 %cureduce_t, [{0}+4];\nsetp.ge.u32 %cureduce_p, %cureduce_n, %cureduce_t;\n"
      "@%cureduce_p exit;\n}}\n",
      rangeName);
  Module changed{module.ptx, {}, module.kernelSymbol, module.globalSymbols};
  changed.ptx.insert(kernel.body.front().text.end() - module.ptx.data(), "\n" + exit);
  changed.ptx.insert(kernel.text.data() - module.ptx.data(),
                     fmt::format(".visible .global .align 4 .b8 {}[8];\n", rangeName));
  changed.globalSymbols[rangeName] = rangeName;
  return changed;
}

std::optional<std::uint64_t> firstBlockThat(const Trial& trial, const Module& module, Inputs inputs,
                                            llvm::function_ref<bool(const Execution&)> shows) {
  const emulator::ClusterGrid grid(inputs.launch.grid, inputs.launch.cluster);
  const Module changed = withEarlyExit(module, grid.size(), grid.shape());
  inputs.globals.push_back({.name = rangeName, .size = 2 * sizeof(std::uint32_t)});
  const auto showsIn = [&](std::uint32_t first, std::uint32_t end) {
    const std::array range{first, end - first};
    inputs.globals.back().content = Blob::filled(
        sizeof range, [&](auto bytes) { std::memcpy(bytes.data(), range.data(), sizeof range); });
    const Runs runs = trial.tools().launch(changed, inputs, 1, trial.secondsOnGpu());
    return runs && shows((*runs).front().execution);
  };
  std::uint32_t first = 0;
  for (std::uint32_t end = grid.size().volume(); first + 1 < end;) {
    const std::uint32_t middle = std::midpoint(first, end);
    (showsIn(first, middle) ? end : first) = middle;
  }
  if (!showsIn(first, first + 1))
    return std::nullopt;
  return grid.firstBlockOf(first);
}

Inputs unwatched(const Trial& trial) {
  Inputs inputs = trial.analysis().inputs;
  for (Region& buffer : inputs.buffers)
    buffer.watched.emplace();
  return inputs;
}

} // namespace

std::optional<std::uint64_t> blockThatWrites(const Trial& trial, const Module& module,
                                             const Divergence& place, const Execution& result) {
  Inputs inputs = unwatched(trial);
  Region& buffer = inputs.buffers[place.buffer];
  const Scalar& scalar = place.scalar;
  buffer.watched = {{scalar.offset, scalar.offset + scalar.size}};
  // The write must change the number. The module fills a variable itself.
  const Bits wanted = load(scalar, result.buffers[place.buffer].bytes());
  if (!buffer.variable && load(scalar, buffer.content.bytes()) == wanted) {
    BlobDraft draft(buffer.content, buffer.size);
    store(scalar, wanted ^ 1, draft.bytes());
    buffer.content = std::move(draft).finish(*buffer.watched);
  }
  const Bits before = load(scalar, buffer.content.bytes());
  return firstBlockThat(trial, module, inputs, [&](const Execution& execution) {
    return execution.end == End::Finished &&
           load(scalar, execution.buffers[place.buffer].bytes()) != before;
  });
}

std::optional<std::uint64_t> blockThatFaults(const Trial& trial, const Module& module) {
  return firstBlockThat(trial, module, unwatched(trial),
                        [](const Execution& execution) { return execution.end == End::Fault; });
}

} // namespace cureduce
