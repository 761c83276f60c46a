#include "oracle/evidence/doubts.h"

#include "oracle/evidence/findings.h"

namespace cureduce {

Build debugBuild(Build build) {
  std::erase_if(build.compile.flags, [](const std::string& flag) {
    return flag == "-G" || flag.starts_with("-Xptxas") || flag.find("dopt") != std::string::npos;
  });
  build.compile.flags.emplace_back("-G");
  return build;
}

DebugOutcome consultDebugBuild(const Trial& trial, const Build& failing, const Failure& failure,
                               Device device, std::uint32_t launches) {
  const auto unconfirmed = [&](std::string_view why) -> DebugOutcome {
    return {.doubt = fmt::format(
                "{}, but {}, so nothing shows that both compilers read the source alike",
                describe(failure), why)};
  };
  Compilation debug = trial.compile(debugBuild(failing), device);
  // Unoptimised code may need more than ptxas allows, and its PTX can still be asked.
  const bool runsOnGpu = device == Device::Gpu && debug.status == Compilation::Status::Compiled;
  if (device == Device::Gpu && !runsOnGpu)
    debug = trial.compile(debugBuild(failing), Device::Emulator);
  if (debug.status != Compilation::Status::Compiled)
    return unconfirmed("NVIDIA's compiler fails with -G");
  const RunComparison emulated = compareRuns(trial, trial.run(debug.module, Device::Emulator));
  if (emulated.failure)
    return {.doubt =
                fmt::format("NVIDIA's debug build differs from the reference too ({}), so the two "
                            "compilers read the source differently, and both may be right",
                            describe(*emulated.failure))};
  const RunComparison actual =
      runsOnGpu ? compareRuns(trial, trial.run(debug.module, Device::Gpu, launches)) : emulated;
  if (actual.failure && actual.failure->sameClassAs(failure))
    return {.doubt = fmt::format(
                "on the GPU the debug build fails too ({}), so the cause may lie outside "
                "the compiler",
                describe(*actual.failure))};
  if (!actual.passed() && !emulated.passed())
    return unconfirmed("the -G build cannot be run");
  return {.agrees = actual.passed() && (runsOnGpu || device == Device::Emulator)};
}

std::optional<Doubt> doubtAbout(const Failure& failure, const Trial& trial,
                                const DebugOutcome& debug) {
  for (const Warning& warning : trial.analysis().warnings) {
    if (warning.name == "under-aligned" && failure.fault == "CUDA_ERROR_MISALIGNED_ADDRESS")
      return Doubt{"the device faults on an array that is not declared with the alignment of its "
                   "widest access; add alignas",
                   warning.location};
    if (warning.name == "movable-asm" && !failure.mismatch)
      return Doubt{fmt::format("{}, but {}", describe(failure), warning.message), warning.location};
  }
  if (const Finding* spot =
          firstNotAllowed(trial.reference().blindSpots, trial.kernelCase().oracle))
    return Doubt{
        fmt::format("the `{}` check has a blind spot, so the fault may be the kernel's: {}",
                    nameOf(spot->kind), spot->message),
        spot->location};
  if (debug.doubt)
    return Doubt{*debug.doubt};
  if (marksAgainst(failure, trial) == 0)
    return std::nullopt;
  return Doubt{
      describe(failure) +
      (failure.mismatch
           ? ", which is beyond the tolerance, but CUDA leaves open how that value is rounded"
           : ", but rounding, addresses or the order of threads decide a branch or an address, and "
             "may have led it there")};
}

} // namespace cureduce
