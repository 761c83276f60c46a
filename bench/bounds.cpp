// Holds a device's results against their bounds (docs/internals/testing.md). Prints a line for each
// case, and exits 1 if a value lies outside, or a case cannot be judged.
//
//   bounds [--use_fast_math] JOBS CASE...

#include "oracle/evidence/failure.h"
#include "workers/loading.h"

#include <atomic>
#include <cmath>
#include <thread>

using namespace cureduce;

namespace {

/// For each inexact float, half its interval over its value. Four inexact bytes with no bound count
/// as one float whose interval is infinite.
std::vector<double> relativeBoundsIn(const emulator::Outcome& reference) {
  std::vector<double> ratios;
  for (const auto& [content, marks, bounds] :
       llvm::zip(reference.execution.buffers, reference.marks, reference.bounds)) {
    std::size_t unbounded = llvm::count(marks.bytes(), emulator::Inexact);
    for (const emulator::Bound& bound : bounds) {
      if (marks.empty() || marks.bytes()[bound.offset] != emulator::Inexact)
        continue;
      unbounded -= std::min<std::size_t>(unbounded, bound.size());
      const auto value = [&](Bits bits) { return valueOf(bound.format, bits); };
      const double ratio = (value(bound.high) - value(bound.low)) / 2 /
                           std::abs(value(load(scalarOf(bound), content.bytes())));
      ratios.push_back(std::isnan(ratio) ? 0 : ratio);
    }
    ratios.insert(ratios.end(), unbounded / 4, INFINITY);
  }
  std::ranges::sort(ratios);
  return ratios;
}

struct Measurement {
  bool isInside = false;
  std::string text;
};

/// Each buffer's first value outside its bounds.
std::string strayValuesIn(const Trial& trial, const Execution& actual) {
  const emulator::Outcome& reference = trial.reference();
  const Inputs& inputs = trial.analysis().inputs;
  std::string text;
  for (const Region& buffer : inputs.buffers)
    if (const std::optional<Mismatch> stray =
            compare(inputs, {.outputs = {buffer.name}}, reference.execution.buffers,
                    reference.marks, actual.buffers, reference.bounds)
                .evidence)
      text += "\n  " + describe(*stray);
  return text;
}

Measurement measure(Workers& workers, const fs::path& path, const Choices& choices) {
  LoadedCase loaded = loadCase(workers, path, choices);
  loaded.kernelCase.oracle.absoluteTolerance = loaded.kernelCase.oracle.relativeTolerance = {};
  const OracleContext& context = loaded.context;
  Trial trial(context.tools, loaded.kernelCase, context.maxSteps);
  if (trial.reference().execution.end != End::Finished)
    return {false, "unjudged: the reference does not finish"};
  Build build{context.toolkit, loaded.kernelCase.compile};
  Compilation compilation = trial.compile(build, context.device);
  if (const auto nvcc = nvccFallback(build);
      nvcc && compilation.status != Compilation::Status::Compiled)
    compilation = trial.compile(*nvcc, context.device);
  if (compilation.status != Compilation::Status::Compiled)
    return {false, "unjudged: it does not compile"};
  const Runs runs = trial.run(compilation.module, context.device, 3);
  const RunComparison comparison = failureOf(trial, runs);
  if (comparison.unsupported)
    return {false, "unjudged: " + *comparison.unsupported};
  if (comparison.failure)
    return {false, "OUTSIDE: " + (comparison.failure->mismatch
                                      ? strayValuesIn(trial, (*runs).front().execution)
                                      : describe(*comparison.failure))};
  const std::vector<double> ratios = relativeBoundsIn(trial.reference());
  return {true, fmt::format("inside on the {}: median {:.1e}, {} inexact, {} unbounded{}",
                            nameOf(context.device), ratios.empty() ? 0 : ratios[ratios.size() / 2],
                            ratios.size(), llvm::count(ratios, INFINITY),
                            marksIn(trial.reference()) & emulator::Order ? ", some by order" : "")};
}

} // namespace

int main(int argc, char** argv) try {
  std::vector<std::string> words(argv + 1, argv + argc);
  Choices choices;
  if (std::erase(words, "--use_fast_math") != 0)
    choices.flags.emplace_back("--use_fast_math");
  if (words.size() < 2)
    fail(ExitStatus::BadInput, "usage: bounds [--use_fast_math] JOBS CASE...");
  const unsigned long jobs = std::stoul(words[0]);
  std::atomic<std::size_t> next = 1;
  std::atomic<std::size_t> inside = 0;
  Workers workers(fs::read_symlink(ownProgram).parent_path() / "cureduce", findToolkit());
  const auto work = [&] {
    for (std::size_t index = 0; (index = next++) < words.size();) {
      Measurement measurement;
      try {
        measurement = measure(workers, words[index], choices);
      } catch (const Error& error) {
        measurement.text = fmt::format("unjudged: {}", error.what());
      }
      inside += measurement.isInside ? 1 : 0;
      fmt::print("{} {}\n", fs::path(words[index]).filename().string(), measurement.text);
      std::fflush(stdout);
    }
  };
  for (std::vector<std::jthread> threads; threads.size() < jobs;)
    threads.emplace_back(work);
  fmt::print("{} of {} cases lie inside their bounds\n", inside.load(), words.size() - 1);
  return inside == words.size() - 1 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
