#include "oracle/evidence/doubts.h"

#include "oracle/evidence/findings.h"
#include "oracle/evidence/layout.h"

#include <llvm/ADT/STLExtras.h>

namespace cureduce {

bool isDebugBuild(const Compile& compile) {
  if (compile.isPtx())
    return llvm::is_contained(compile.flags, "-O0") ||
           llvm::is_contained(compile.flags, "--device-debug");
  return llvm::is_contained(compile.flags, "-G") && !llvm::is_contained(compile.flags, "--dopt=on");
}

Build secondOpinionOn(Build failing) {
  const bool wantsDebug = !isDebugBuild(failing.compile);
  std::erase_if(failing.compile.flags, [&](const std::string& flag) {
    return flag == "-G" || flag.starts_with("-Xptxas") || flag.find("dopt") != std::string::npos ||
           (failing.compile.isPtx() && (flag.starts_with("-O") || flag == "--device-debug"));
  });
  if (wantsDebug)
    failing.compile.flags.emplace_back(failing.compile.isPtx() ? "-O0" : "-G");
  return failing;
}

DebugOutcome consultDebugBuild(const Trial& trial, const Build& failing, const Failure& failure,
                               Device device, std::uint32_t launches) {
  const Build second = secondOpinionOn(failing);
  const bool isPtx = second.compile.isPtx();
  const std::string_view name = !isDebugBuild(second.compile) ? "optimised"
                                : isPtx                       ? "-O0"
                                                              : "debug";
  const auto unconfirmed = [&](std::string_view why) -> DebugOutcome {
    return {.doubt = fmt::format("{}, but the {} build {}, so nothing shows that both compilers "
                                 "read the source alike",
                                 describe(failure), name, why)};
  };
  const auto unlessLayoutDiffers = [&](std::string doubt) -> DebugOutcome {
    if (std::optional<std::string> difference =
            isPtx ? std::nullopt : layoutDifferenceOf(trial, failing))
      return {.layoutDifference = std::move(difference)};
    return {.doubt = std::move(doubt)};
  };
  Compilation compilation = trial.compile(second, device);
  // Unoptimised code may need more than ptxas allows, and its PTX can still be asked.
  const bool runsOnGpu =
      device == Device::Gpu && compilation.status == Compilation::Status::Compiled;
  if (device == Device::Gpu && !runsOnGpu)
    compilation = trial.compile(second, Device::Emulator);
  if (compilation.status != Compilation::Status::Compiled)
    return unconfirmed("does not compile");
  const Module& module = compilation.module;
  // Both builds of PTX have the very text that the reference has run.
  const RunComparison emulated = isPtx ? RunComparison{.unsupported = "it is the reference"}
                                       : compareRuns(trial, trial.run(module, Device::Emulator));
  if (emulated.failure)
    return unlessLayoutDiffers(
        fmt::format("NVIDIA's {} build differs from the reference too ({}), so the two compilers "
                    "read the source differently, and both may be right",
                    name, describe(*emulated.failure)));
  const RunComparison actual =
      runsOnGpu ? compareRuns(trial, trial.run(module, Device::Gpu, launches)) : emulated;
  if (actual.failure && actual.failure->sameClassAs(failure))
    return unlessLayoutDiffers(fmt::format(
        "on the GPU the {} build fails too ({}), so the cause may lie outside the compiler", name,
        describe(*actual.failure)));
  if (!actual.passed() && !emulated.passed())
    return unconfirmed("cannot be run");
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
  return Doubt{describe(failure) + ", but rounding, addresses or the order of threads decide a "
                                   "branch or an address, and may have led it there"};
}

} // namespace cureduce
