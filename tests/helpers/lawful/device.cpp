#include "tests/helpers/lawful/device.h"

#include "oracle/emulator/emulator.h"
#include "oracle/evidence/doubts.h"
#include "tests/helpers/lawful/dice.h"
#include "tests/helpers/lawful/rewriting.h"
#include "toolkit/flags.h"

#include <llvm/Support/MathExtras.h>

namespace cureduce::lawful {
namespace {

/// Far more than any kernel of the campaign takes.
constexpr std::uint64_t stepsOfAHang = 200'000'000;
/// The end of `.target` in a debug build.
constexpr std::string_view debugMark = ", debug\n";

/// Gives each buffer a copy of its content, with junk in between, and returns their distance.
std::uint64_t addCopies(std::span<Region> buffers, Dice& dice) {
  std::uint64_t distance = 0;
  for (const Region& buffer : buffers)
    distance = std::max(distance, llvm::alignTo(buffer.size + 1, 256));
  for (Region& buffer : buffers) {
    Bytes content = buffer.content.copy();
    content.resize(buffer.size);
    Bytes both = content;
    while (both.size() < distance)
      both.push_back(dice.below(256));
    both.insert(both.end(), content.begin(), content.end());
    buffer.size = both.size();
    buffer.content = Blob(std::move(both));
  }
  return distance;
}

} // namespace

void Device::become(std::uint64_t seed, std::string bug) {
  seed_ = seed;
  bug_ = std::move(bug);
}

Compilation Device::compile(const CompileRequest& request, const std::stop_token& /*stale*/) {
  if (request.compile.isPtx()) {
    Compilation compilation = Workers::compile(request);
    if (isDebugBuild(request.compile))
      compilation.module.ptx += fmt::format("// {}", debugMark);
    return compilation;
  }
  CompileRequest ptxOnly = request;
  ptxOnly.cubin = false;
  // Once NVVM has fused a sum, nothing tells it from a call of fma.
  if (seed_ % 3 == 0)
    addFlags(ptxOnly.compile, {"--fmad=false"});
  return Workers::compile(ptxOnly);
}

Runs Device::launch(const Module& module, const Inputs& inputs, std::uint32_t runs,
                    double /*seconds*/) {
  Dice dice(seed_);
  Module built = module;
  Inputs placed = inputs;
  emulator::Options options{.check = false, .maxSteps = stepsOfAHang};
  if (module.ptx.find(debugMark) == std::string::npos) {
    options.alternative = dice.oneIn(2);
    options.schedule = dice.oneIn(2) ? dice.bits() : 0;
    const std::span buffers(placed.buffers.data(), allocatedBuffers(inputs).size());
    built.ptx = rewrite(module, {seed_, bug_, inputs.launch.sharedBytes, addCopies(buffers, dice)});
  }

  Execution execution = emulator::Program(built).run(placed, options).execution;
  if (execution.end == End::StepLimit)
    execution.end = End::Hang;
  for (auto [content, buffer] : llvm::zip(execution.buffers, allocatedBuffers(inputs)))
    content = Blob(Bytes(content.bytes().begin(), content.bytes().begin() + buffer.size));
  return std::vector<Tally>{{std::move(execution), runs}};
}

} // namespace cureduce::lawful
