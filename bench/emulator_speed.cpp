// Measures the emulator on one core, with all checks on: emulator_speed CASE...

#include "frontend/step_zero/step_zero.h"
#include "kernel/case_file/case_file.h"
#include "kernel/values/binding.h"
#include "oracle/reference/reference.h"

#include <ctime>
#include <fmt/format.h>

using namespace cureduce;

namespace {

struct Timing {
  double steps = 0;
  double seconds = 0;
};

/// The median processor time of several runs.
Timing timeReference(Frontend& frontend, const fs::path& path) {
  const CaseFile file(path);
  Case kernelCase = stepZero(frontend, file.sourcePath(), file.outline());
  const Reference reference(frontend, kernelCase);
  file.readValues(kernelCase, reference.signature());
  const Inputs inputs = bind(kernelCase, reference.signature());

  std::vector<Timing> timings(41);
  for (Timing& timing : timings) {
    const std::clock_t start = std::clock();
    timing.steps = static_cast<double>(reference.run(inputs, {}).steps);
    timing.seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  }
  std::ranges::sort(timings, {}, &Timing::seconds);
  return timings[timings.size() / 2];
}

void print(std::string_view name, const Timing& timing) {
  fmt::print("| {} | {:.0f} | {:.2f} | {:.2f} |\n", name, timing.steps, timing.seconds * 1e3,
             timing.steps / timing.seconds / 1e9);
}

} // namespace

int main(int argc, char** argv) {
  Frontend frontend(findToolkit());
  fmt::print("| case | thread-instructions | ms | billion a second |\n| --- | --- | --- | --- |\n");
  Timing total;
  for (const fs::path path : std::span(argv + 1, argc - 1)) {
    const Timing timing = timeReference(frontend, path);
    print(path.filename().native(), timing);
    total.steps += timing.steps;
    total.seconds += timing.seconds;
  }
  print("all", total);
}
