// A program for the stand-in driver. Each argument names something for it to do, in turn.

#include "tests/helpers/stand_in_cuda/driver.h"

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <future>
#include <unistd.h>

static cureduce::Dim3 threadIdx;
static cureduce::Dim3 blockIdx;
#define __global__
#define __device__
#define __constant__
#define __mul24(a, b) static_cast<int>(static_cast<unsigned>(a) * static_cast<unsigned>(b))
#include "tests/helpers/stand_in_cuda/kernels.cu"

namespace cureduce::stand_in {
namespace {

using capture::nvidia::Attribute;
using capture::nvidia::Function;

constexpr int threads = 32;
constexpr const char* addSymbol = "_Z3addPKiPii";

/// 1, 2, 3 and so on.
template <class Element>
Element* counted(int count) {
  auto* elements = static_cast<Element*>(allocate(count * sizeof(Element)));
  for (int index = 0; index < count; ++index)
    elements[index] = static_cast<Element>(index + 1);
  return elements;
}

struct How {
  std::uint32_t threads = stand_in::threads;
  Style style;
  /// What goes wrong on the device.
  std::function<void()> mishap = [] {};
};

template <class... Parameters>
void run(const char* symbol, void (*kernel)(Parameters...), const How& how,
         std::type_identity_t<Parameters>... arguments) {
  const Kernel described{symbol,
                         {sizeof(Parameters)...},
                         {{"weights", std::as_writable_bytes(std::span(weights))},
                          {"total", std::as_writable_bytes(std::span(&total, 1))},
                          {"_ZN19_INTERNAL_1f8402f9_20_GLOBAL__N__1f8402f97offsetsE",
                           std::as_writable_bytes(std::span(&offsets, 1))}}};
  const auto work = [=] {
    for (threadIdx.x = 0; threadIdx.x < how.threads; ++threadIdx.x)
      kernel(arguments...);
    how.mishap();
  };
  launch(described, how.threads, {static_cast<void*>(&arguments)...}, work, how.style);
}

void runAdd(const How& how = {}) {
  const int* in = counted<int>(threads);
  run(addSymbol, add, how, in, counted<int>(threads), threads - 2);
}

/// Works in place, and meets the mishap only once the first element has reached `wrongFrom`.
void runCounting(int wrongFrom, const std::function<void(int*)>& mishap) {
  const auto unoptimised = [](void** parameters) {
    int* data = *static_cast<int**>(parameters[1]);
    for (threadIdx.x = 0; threadIdx.x < threads; ++threadIdx.x)
      add(*static_cast<int**>(parameters[0]), data, threads);
  };
  const auto optimised = [&](void** parameters) {
    unoptimised(parameters);
    if (int* data = *static_cast<int**>(parameters[1]); *data >= wrongFrom)
      mishap(data);
  };
  int* data = counted<int>(threads);
  int count = threads;
  std::vector<void*> parameters{static_cast<void*>(&data), static_cast<void*>(&data), &count};
  const Kernel kernel{
      addSymbol, {sizeof data, sizeof data, sizeof count}, {}, optimised, unoptimised};
  for (int round = 0; round < 5; ++round)
    launch(kernel, threads, parameters, [&] { optimised(parameters.data()); });
  cuCtxSynchronize();
}

/// From 16 MiB. `wrongBlock` goes wrong in the program's build, and in the other too if `inBoth`.
void runGather(int wrongBlock, bool inBoth) {
  constexpr int blocks = 1000;
  constexpr int elements = 4 << 20;
  const auto build = [=](bool isWrong) {
    return [=](void** parameters) {
      const auto at = [&](int index) { return *static_cast<int**>(parameters[index]); };
      for (blockIdx.x = 0; blockIdx.x < blocks; ++blockIdx.x)
        gather(at(0), at(1), at(2));
      if (isWrong)
        ++at(2)[wrongBlock];
    };
  };
  int* where = counted<int>(elements);
  for (int block = 0; block < blocks; ++block)
    where[block] = elements - 1 - 4001 * block;
  int* in = counted<int>(elements);
  int* out = counted<int>(blocks);
  std::vector<void*> parameters{static_cast<void*>(&where), static_cast<void*>(&in),
                                static_cast<void*>(&out)};
  const Kernel kernel{"_Z6gatherPKiS0_Pi",
                      {sizeof where, sizeof in, sizeof out},
                      {},
                      build(wrongBlock >= 0),
                      build(inBoth)};
  launch(kernel, 1, parameters, [&] { kernel.optimised(parameters.data()); }, {.blocks = blocks});
  cuCtxSynchronize();
}

/// Its input crosses the border of two slices.
void runInPool(std::size_t gibibytes, bool isWrong) {
  int* pool = static_cast<int*>(allocatePool(gibibytes));
  int* out = pool + (1 << 30);
  run(addSymbol, add, {.mishap = [=] { *out += isWrong ? 1 : 0; }}, pool + 60, out, threads);
}

void runDescribed() {
  CUtensorMap_st map{{1, 2, 3}};
  const std::array<std::uint64_t, 3> dimsAndStride{8, 4, 32};
  const std::array<std::uint32_t, 4> boxAndSteps{4, 2, 1, 1};
  const auto arguments = std::bit_cast<std::array<void*, 9>>(cuda_driver::TiledMapArguments{
      &map, int(TensorMap::Element::Int32), 2, std::bit_cast<std::uintptr_t>(counted<int>(32)),
      dimsAndStride.data(), &dimsAndStride[2], boxAndSteps.data(), &boxAndSteps[2]});
  call("cuTensorMapEncodeTiled", {arguments.begin(), arguments.end()});
  run("_Z9described14CUtensorMap_styPi", described, {1}, map, 7, counted<int>(1));
}

/// The second launch may start early, and reads what the first has written.
void runOverlapping() {
  int* middle = counted<int>(threads);
  run(addSymbol, add, {}, counted<int>(threads), middle, threads);
  run(addSymbol, add,
      {.style = {.entry = Function::Extended, .attributes = {{Attribute::Id::EarlyStart}}}}, middle,
      counted<int>(threads), threads);
}

/// Of three kernels, each working on the result of the last.
const int* runTen(int wrongLaunch, const Style& style = {}) {
  int* from = counted<int>(threads);
  int* to = counted<int>(threads);
  for (int launch = 1; launch <= 10; ++launch, std::swap(from, to)) {
    const How how{.style = style, .mishap = [=] { to[5] += launch == wrongLaunch ? 1 : 0; }};
    if (launch % 3 == 1)
      run(addSymbol, add, how, from, to, threads);
    else if (launch % 3 == 2)
      run("_ZN3ops5scaleILi2EEEvPi", ops::scale<2>, how, to);
    else
      run("_ZN3ops5scaleILi3EEEvPi", ops::scale<3>, how, to);
  }
  return from;
}

void runConvert(float* in, short* out) {
  for (int index = 0; index < threads; ++index)
    in[index] = static_cast<float>(index) + 0.5F;
  run("_Z7convert3Job", convert, {}, {in, 2, out});
}

void runNumber(int** rows, std::initializer_list<int*> targets) {
  std::ranges::copy(targets, rows);
  run("_Z6numberPPii", number, {}, rows, static_cast<int>(targets.size()));
}

/// From its last node to its first, in one allocation or in one for each.
void runWalk(bool together) {
  constexpr int length = 40;
  auto* all = static_cast<Node*>(allocate(length * sizeof(Node)));
  const Node* head = nullptr;
  for (int index = 0; index < length; ++index) {
    Node* node = together ? all + index : static_cast<Node*>(allocate(sizeof(Node)));
    *node = {head, index};
    head = node;
  }
  run("_Z4walkPK4NodePi", walk, {1}, head, counted<int>(1));
}

void runNeighbours(int offset) {
  const int* in = counted<int>(128) + offset;
  run("_Z10neighboursPKiPi", neighbours, {}, in, counted<int>(threads));
}

void runInManagedMemory(const std::function<void(int*)>& then) {
  auto* data = static_cast<int*>(allocateManaged(threads * sizeof(int)));
  run(addSymbol, add, {}, data, data, threads);
  then(data);
}

/// `mishap` gets the table of pointers.
void runNote(const std::function<void(int**)>& mishap) {
  auto* slots = static_cast<int**>(allocate(2 * sizeof(int*)));
  slots[1] = counted<int>(4);
  run("_Z4notePiPS_i", note, {.threads = 1, .mishap = [=] { mishap(slots); }}, slots[1], slots, 4);
}

/// The first kernel waits for another thread's launch, as in NCCL.
void runInTwoThreads() {
  std::promise<void> running;
  const auto waitForGood = [&] {
    running.set_value();
    pause();
  };
  run("library_kernel", add, {.mishap = waitForGood}, nullptr, nullptr, 0);
  std::thread other([&] {
    running.get_future().wait();
    run("library_kernel", add, {}, nullptr, nullptr, 0);
    _exit(0);
  });
  runAdd();
  other.join();
}

int onHost[threads];
/// Their addresses are handles.
int one, another, event;

const std::map<std::string, std::function<void()>> steps{
    {"start", start},
    {"crash", [] { std::raise(SIGSEGV); }},
    {"fail", [] { std::exit(3); }},
    {"greet", [] { std::puts(std::getenv("GREETING")); }},
    {"detach",
     [] {
       if (fork() != 0)
         _exit(0);
       usleep(100'000);
     }},
    {"fork", fork},
    {"add", [] { runAdd(); }},
    {"ten-right", [] { runTen(0); }},
    {"ten", [] { runTen(8); }},
    {"dies-within", [] { runAdd({.mishap = [] { std::raise(SIGKILL); }}); }},
    {"faults", [] { runAdd({.mishap = [] { fail(700); }}); }},
    {"one-thread", [] { runAdd({1}); }},
    {"ecc", [] { runAdd({.mishap = [] { fail(214); }}); }},
    {"refused", [] { runAdd({.style = {.result = 1}}); }},
    {"on-one", [] { runAdd({.style = {.stream = &one}}); }},
    {"on-another", [] { runAdd({.style = {.stream = &another}}); }},
    {"copy-on-another", [] { call("cuMemcpyAsync", {nullptr, nullptr, nullptr, &another}); }},
    {"record-on-one", [] { call("cuEventRecord", {&event, &one}); }},
    {"wait-on-another", [] { call("cuStreamWaitEvent", {&another, &event}); }},
    {"synchronize", [] { call("cuCtxSynchronize"); }},
    {"early",
     [] {
       runAdd(
           {.style = {.entry = Function::Extended, .attributes = {{Attribute::Id::EarlyStart}}}});
     }},
    {"managed", [] { runInManagedMemory([](int*) {}); }},
    {"managed-and-written", [] { runInManagedMemory([](int* data) { *data = 9; }); }},
    {"managed-and-read",
     [] { runInManagedMemory([](const int* data) { std::printf("read %d\n", *data); }); }},
    {"managed-input-read",
     [] {
       auto* in = static_cast<int*>(allocateManaged(threads * sizeof(int)));
       auto* out = static_cast<int*>(allocateManaged(threads * sizeof(int)));
       run(addSymbol, add, {}, in, out, threads);
       std::printf("input %d\n", *in);
       call("cuCtxSynchronize");
       std::printf("result %d\n", *out);
     }},
    {"note", [] { runNote([](int**) {}); }},
    {"wrong-variable", [] { runNote([](int**) { ++total; }); }},
    {"wrong-pointer", [] { runNote([](int** slots) { --slots[0]; }); }},
    {"kept-pointer", [] { runNote([](int** slots) { slots[1] = slots[0] - 4; }); }},
    {"host-prints", [] { runNote([](int**) { std::puts("host"); }); }},
    {"count", [] { run("_Z5countPi", count, {1}, counted<int>(1)); }},
    {"two-threads", runInTwoThreads},
    {"begin-graph", [] { call("cuStreamBeginCapture_v2", {&one}); }},
    {"end-graph", [] { call("cuStreamEndCapture", {&one}); }},
    {"old-launch", [] { call("cuLaunchGrid"); }},
    {"huge-pool", [] { runInPool(8, false); }},
    {"wrong-in-huge-pool", [] { runInPool(8, true); }},
    {"whole-gpu", [] { runInPool(60, false); }},
    {"wrong-in-whole-gpu", [] { runInPool(60, true); }},
    {"hides-a-bug",
     [] {
       auto* out = counted<float>(1);
       run("_Z5forcePffi", force, {.threads = 1, .mishap = [=] { *out += 1; }}, out, 0.001F, -1);
     }},
    {"rounds",
     [] {
       auto* out = counted<float>(threads);
       run("_Z5blendPff", blend, {.mishap = [=] { *out = std::nextafter(*out, 9.F); }}, out, 0.3F);
     }},
    {"packed", [] { runAdd({.style = {.entry = Function::LaunchPerThread, .packed = true}}); }},
    {"handle", [] { runAdd({.style = {.entry = Function::Extended, .byKernelHandle = true}}); }},
    {"cooperative", [] { runAdd({.style = {.entry = Function::CooperativePerThread}}); }},
    {"cooperative-ex",
     [] {
       runAdd({.style = {.entry = Function::ExtendedPerThread,
                         .attributes = {{Attribute::Id::Cluster}, {Attribute::Id::Cooperative}}}});
     }},
    {"described", runDescribed},
    {"overlapping", runOverlapping},
    {"cluster",
     [] {
       runAdd(
           {.style = {.entry = Function::Extended, .attributes = {{Attribute::Id::Cluster, {2}}}}});
     }},
    {"graph",
     [] {
       call("cuStreamBeginCapture_v2", {&one});
       runAdd({.style = {.stream = &one}});
       call("cuStreamEndCapture", {&one});
       call("cuGraphLaunch", {nullptr, nullptr});
     }},
    {"ten-in-graph",
     [] {
       call("cuStreamBeginCapture_v2", {&one});
       const int* result = runTen(8, {.stream = &one});
       call("cuStreamEndCapture", {&one});
       launchGraph(instantiateGraph());
       call("cuCtxSynchronize");
       std::printf("result %d\n", *result);
     }},
    {"keep-text",
     [] {
       static std::string text;
       std::getline(std::ifstream(std::getenv("STAND_IN_TEXT")), text, '\0');
     }},
    {"wrong-add",
     [] {
       int* out = counted<int>(threads);
       run(addSymbol, add, {.mishap = [=] { ++out[3]; }}, counted<int>(threads), out, threads);
     }},
    {"wrong-later", [] { runCounting(5, [](int* data) { ++data[3]; }); }},
    {"faults-later", [] { runCounting(5, [](int*) { fail(700); }); }},
    {"large", [] { runGather(-1, false); }},
    {"large-wrong-inside", [] { runGather(617, false); }},
    {"large-wrong-in-both", [] { runGather(0, true); }},
    {"library", [] { run("library_kernel", add, {}, nullptr, nullptr, 0); }},
    {"struct", [] { runConvert(counted<float>(threads), counted<short>(threads)); }},
    {"union",
     [] {
       run("_Z8copyBoth6Either", copyBoth, {},
           {.both = {counted<int>(threads), counted<int>(threads)}});
     }},
    {"pool",
     [] {
       char* pool = counted<char>(8192);
       runConvert(reinterpret_cast<float*>(pool + 1024), reinterpret_cast<short*>(pool + 2048));
     }},
    {"table",
     [] {
       int* shared = counted<int>(2 * threads);
       runNumber(static_cast<int**>(allocate(4 * sizeof(int*))),
                 {shared + threads, counted<int>(threads), shared});
     }},
    {"table-in-pool",
     [] {
       int* pool = counted<int>(4 + 2 * threads);
       runNumber(reinterpret_cast<int**>(pool), {pool + 4, pool + 4 + threads});
     }},
    {"overlap",
     [] {
       int* data = counted<int>(2 * threads);
       run(addSymbol, add, {}, data + threads, data, threads);
     }},
    {"unaligned", [] { runNeighbours(1); }},
    {"halo", [] { runNeighbours(64); }},
    {"range",
     [] {
       const int* data = counted<int>(64);
       run("_Z3sumPKiS0_Pi", sum, {1}, data, data + 64, counted<int>(1));
     }},
    {"part-of-range",
     [] {
       const int* data = counted<int>(128);
       run("_Z3sumPKiS0_Pi", sum, {1}, data, data + 64, counted<int>(1));
     }},
    {"list", [] { runWalk(false); }},
    {"list-in-array", [] { runWalk(true); }},
    {"globals",
     [] {
       weights[1] = 7;
       offsets = counted<int>(threads);
       run("_Z5weighPi", weigh, {}, counted<int>(threads));
     }},
    {"overrun", [] { run(addSymbol, add, {}, counted<int>(8), counted<int>(8), 9); }},
    {"host-pointer", [] { run(addSymbol, add, {}, onHost, counted<int>(threads), threads); }},
    {"unused-host-pointer", [] { run(addSymbol, add, {}, onHost, counted<int>(threads), 0); }},
    {"integer",
     [] { run("_Z4pokey", poke, {1}, reinterpret_cast<std::uintptr_t>(counted<int>(1))); }},
};

} // namespace
} // namespace cureduce::stand_in

int main(int argc, char** argv) {
  for (const char* step : std::span(argv, argc).subspan(1))
    cureduce::stand_in::steps.at(step)();
}
