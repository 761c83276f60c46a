#include "reducer/ticket/workaround/setting.h"

#include "oracle/evidence/doubts.h"
#include "ptx/listing.h"

namespace cureduce {

std::vector<Place> writtenPlacesOf(const Source& result) {
  std::set<Place> places;
  for (const ptx::Item& item : ptx::readListing(result.text))
    for (const ptx::Line& line : item.body)
      if (line.isInstruction() &&
          !llvm::is_contained({"ld", "st", "mov", "cvta", "ret"}, line.opcode()))
        places.insert(result.writtenPlaceOf(line.text.data() - result.text.data()));
  std::erase_if(places, [](const Place& place) { return place.line == 0; });
  return {places.begin(), places.end()};
}

std::string findSetting(const LoadedCase& original, const Reproducer& failure) {
  static const std::map<std::string, std::string> settings{
      {"triton", "`DISABLE_PTXAS_OPT=1` in the environment, and an empty cache of Triton"},
      {"xla", "`XLA_FLAGS=--xla_gpu_disable_gpuasm_optimizations` in the environment"},
      {"numba", "`@cuda.jit(debug=True, opt=False)`"},
      {"nvrtc", "the option `--ptxas-options=-O0`"},
      {"nvcc", "the flag `-Xptxas=-O0` for nvcc"}};
  const Compile& compile = original.kernelCase.compile;
  const Build unoptimised = secondOpinionOn({original.context.toolkit, compile});
  if (isDebugBuild(compile) ||
      Baseline(original.context, original.kernelCase, failure).outcomeOf(unoptimised) !=
          BuildOutcome::Passes)
    return "";
  const auto known = settings.find(compile.framework);
  return "`-O0` for ptxas" +
         (known == settings.end() ? "" : ", which is what you get with " + known->second);
}

} // namespace cureduce
