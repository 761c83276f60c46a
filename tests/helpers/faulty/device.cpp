#include "tests/helpers/faulty/device.h"

#include "oracle/emulator/emulator.h"
#include "workers/case_identity.h"

#include <boost/pfr/core.hpp>

namespace cureduce::faulty {
namespace {

/// Many times what any kernel of the campaign takes.
constexpr std::uint64_t stepsOfAHang = 5'000'000;

template <class Result>
const Result& remembered(std::map<std::string, Result>& known, const std::string& key, auto find) {
  const auto found = known.find(key);
  return (found != known.end() ? found : known.emplace(key, find()).first)->second;
}

std::string keyOf(const Module& module, const Inputs& inputs) {
  std::string key = digestOf(module.ptx);
  for (const Dim3& shape : {inputs.launch.grid, inputs.launch.block})
    key += fmt::format(" {} {} {}", shape.x, shape.y, shape.z);
  for (const Region& region : llvm::concat<const Region>(inputs.parameters, inputs.buffers))
    key += region.content.digest();
  return key;
}

} // namespace

void Device::become(std::string ptx, const Fault& fault, std::uint64_t schedule) {
  wrongPtx_ = fault.appliedTo(ptx);
  rightPtx_ = std::move(ptx);
  schedule_ = schedule;
}

Answer<Analysis> Device::analyse(const Case& kernelCase,
                                 const std::optional<emulator::Options>& options) {
  std::string key = identityOf(kernelCase);
  if (options)
    boost::pfr::for_each_field(*options, [&](auto field) {
      if constexpr (std::ranges::range<decltype(field)>)
        key += fmt::format(" [{}]", fmt::join(field, " "));
      else
        key += fmt::format(" {}", std::uint64_t(field));
    });
  return remembered(analyses_, key, [&] { return Workers::analyse(kernelCase, options); });
}

Compilation Device::compile(const CompileRequest& request, const std::stop_token& /*stale*/) {
  CompileRequest ptxOnly = request;
  ptxOnly.cubin = false;
  return remembered(compilations_, fmt::format("{}{}", request.compile.flags, request.source),
                    [&] { return Workers::compile(ptxOnly); });
}

Answer<emulator::Outcome> Device::emulate(const Module& module, const Inputs& inputs,
                                          std::uint64_t maxSteps) {
  return remembered(outcomes_, keyOf(module, inputs),
                    [&] { return Workers::emulate(module, inputs, maxSteps).orFail(); });
}

Runs Device::launch(const Module& module, const Inputs& inputs, std::uint32_t runs,
                    double /*seconds*/) {
  if (module.ptx != rightPtx_)
    return std::vector<Tally>{
        {emulate(module, inputs, 100 * stepsOfAHang).orFail().execution, runs}};
  Module built = module;
  built.ptx = wrongPtx_;
  const emulator::Options options{.check = false, .schedule = schedule_, .maxSteps = stepsOfAHang};
  Execution execution = emulator::Program(built).run(inputs, options).execution;
  if (execution.end == End::StepLimit)
    execution.end = End::Hang;
  return std::vector<Tally>{{std::move(execution), runs}};
}

} // namespace cureduce::faulty
