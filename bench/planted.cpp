// The long form of the campaign of planted faults (docs/internals/testing.md). `check` exits 1 if a
// fault is missed or invented. `program` prints the faulty kernels as one program, for other tools.
//
//   planted check COUNT JOBS [FIRST_SEED]
//   planted program COUNT

#include "bench/campaign.h"
#include "tests/helpers/planted/campaign.h"
#include "tests/helpers/planted/kernels.h"

using namespace cureduce;
using namespace cureduce::planted;

namespace {

void printProgram(std::uint64_t count) {
  std::string launches;
  for (std::uint64_t seed = 0; count > 0; ++seed) {
    const Twins twins = generateTwins(seed);
    if (twins.effect == Effect::Harmless)
      continue;
    --count;
    fmt::print("// {}\nnamespace fault{} {{\n{}}}\n", twins.loss, seed, twins.faulty);
    launches += fmt::format("  run(fault{}::k, {}, {});\n", seed, twins.blocks, twins.threads);
  }
  fmt::print(R"(void run(void (*kernel)(const int*, int*, int*), int blocks, int threads) {{
  static int in[{}];
  for (unsigned i = 0; i < sizeof in / sizeof *in; ++i) in[i] = i * 2654435761u % 1000;
  int* buffers[3];
  for (int*& buffer : buffers) {{
    cudaMalloc(&buffer, sizeof in);
    cudaMemset(buffer, 0, sizeof in);
  }}
  cudaMemcpy(buffers[0], in, sizeof in, cudaMemcpyHostToDevice);
  kernel<<<blocks, threads>>>(buffers[0], buffers[1], buffers[2]);
  for (int* buffer : buffers) cudaFree(buffer);
}}
int main() {{
{}  return cudaDeviceSynchronize();
}}
)",
             elementsInEachBuffer, launches);
}

} // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() == 2 && words[0] == "program") {
    printProgram(std::stoull(words[1]));
    return 0;
  }
  if (words.size() < 3 || words.size() > 4 || words[0] != "check")
    fail(ExitStatus::BadInput, "usage: planted check COUNT JOBS [FIRST_SEED] | program COUNT");
  const Counts counts = runCampaign<lawful::Device>(std::span(words).subspan(1), checkPlantedFault);
  return counts.faults == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
