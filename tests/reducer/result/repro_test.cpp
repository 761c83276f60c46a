// Builds the programs with nvcc, and runs them on tests/data/stand_in_cuda.cpp.
#include "kernel/case_file/case_file.h"
#include "kernel/values/binding.h"
#include "kernel/values/pointers.h"
#include "reducer/result/repro/repro.h"
#include "support/shell.h"
#include "tests/frontend/support.h"

#include <llvm/Support/Endian.h>
#include <sys/wait.h>

namespace cureduce {
namespace {

using testing::EndsWith;
using testing::StartsWith;
using Symptom = Expectation::Symptom;

struct Outcome {
  int status = 0;
  std::string output;
};

/// A case, whose kernel is expected to leave its buffers as they are.
struct Program {
  Program(const std::string& source, const std::string& settings) {
    writeFile(folder.path() / "kernel.cu", source);
    writeFile(folder.path() / "case.toml", "source = 'kernel.cu'\n" + settings);
    const CaseFile file(folder.path());
    kernelCase = file.outline();
    kernelCase.source = Source::verbatim(source);
    kernelCase.compile.arch = "sm_90";
    signature = sharedFrontend().parse(kernelCase).signature();
    file.readValues(kernelCase, signature);
    inputs = bind(kernelCase, signature);
    for (const auto& [index, buffer] : llvm::enumerate(allocatedBuffers(inputs))) {
      Bytes content = buffer.content.copy();
      for (const auto& [at, target, offset] : buffer.relocations)
        llvm::support::endian::write64le(&content[at], portablePointerTo({target, offset}));
      expectation.buffers.push_back({std::uint32_t(index), Blob(content)});
    }
    for (std::uint32_t index = expectation.buffers.size(); index < inputs.buffers.size(); ++index)
      expectation.variables.push_back(index);
  }

  Outcome shell(const std::string& command) const {
    const int status = std::system( // NOLINT(bugprone-command-processor): the steps of a user
        fmt::format("cd {} && {} >output 2>&1", shellLine({folder.path()}), command).c_str());
    return {WEXITSTATUS(status), readFile(folder.path() / "output")};
  }

  void build(bool throughNvrtc) const {
    const Toolkit& toolkit = sharedFrontend().toolkit();
    const std::string name = throughNvrtc ? "repro.cpp" : "repro.cu";
    const std::string text = (throughNvrtc ? nvrtcReproProgram : reproProgram)(
        kernelCase, signature, inputs, expectation, "repro");
    writeFile(folder.path() / name, text);
    std::vector<std::string> command{
        toolkit.nvcc, "-arch=sm_90", "-cudart=none", "-cudadevrt=none", "--no-device-link",
        name,         "-o",          "repro",        standIn()};
    if (throughNvrtc)
      command.insert(
          command.end(),
          // Only the old kind of search path also serves NVRTC, as it loads its builtins.
          {"-Xlinker", toolkit.nvrtcLibrary, "-Xlinker=--disable-new-dtags",
           "-Xlinker=-rpath=" + fs::path(toolkit.nvrtcLibrary).parent_path().string()});
    const Outcome built = shell(shellLine(command));
    ASSERT_EQ(built.status, 0) << text << built.output;
  }

  /// The stand-in's object file, compiled once.
  std::string standIn() const {
    static const TemporaryFolder objects;
    std::string object = objects.path() / "stand_in.o";
    if (!fs::exists(object))
      EXPECT_EQ(shell(shellLine({"c++", "-c", fs::absolute("tests/data/stand_in_cuda.cpp"), "-o",
                                 object}))
                    .status,
                0);
    return object;
  }

  Outcome run(const std::string& environment = "") const {
    std::string sizes;
    for (const Region& parameter : inputs.parameters)
      sizes += fmt::format(" {}", parameter.size);
    return shell(fmt::format("SIZES='{}' CUDA_HOME={} {} ./repro", sizes,
                             shellLine({sharedFrontend().toolkit().root}), environment));
  }

  /// With some bits of one byte wrong after the first launch.
  Outcome runWithFlipped(const std::string& buffer, int offset, int bits = 1) const {
    const auto found = std::ranges::find(inputs.buffers, buffer, &Region::name);
    return run(fmt::format("FLIP='0 {} {} {}'", found - inputs.buffers.begin(), offset, bits));
  }

  /// What the stand-in prints for a launch with exactly the case's inputs.
  std::string rightLaunch() const {
    const auto linesOf = [](std::string_view what, std::span<const Region> regions) {
      std::string lines;
      for (const Region& region : regions) {
        Bytes bytes = region.content.copy();
        bytes.resize(region.size);
        for (const auto& [at, buffer, offset] : region.relocations) {
          const std::uint64_t address = 0x200000000000 + (std::uint64_t{buffer} << 32) + offset;
          std::memcpy(&bytes[at], &address, sizeof address);
        }
        lines += fmt::format("{} {}\n", what, llvm::toHex(bytes, true));
      }
      return lines;
    };
    const auto& [grid, block, shared, cooperative, cluster, stack, heap] = inputs.launch;
    return linesOf("global", inputs.globals) +
           (shared == 0 ? "" : fmt::format("opt-in {}\n", shared)) +
           fmt::format("launch {} {} {}, {} {} {}, {}, {:d}\n", grid.x, grid.y, grid.z, block.x,
                       block.y, block.z, shared, cooperative) +
           linesOf("parameter", inputs.parameters) + linesOf("buffer", allocatedBuffers(inputs));
  }

  TemporaryFolder folder;
  Case kernelCase;
  Signature signature;
  Inputs inputs;
  Expectation expectation;
};

Program smallProgram() {
  return {"__global__ void k(unsigned* out, const int* in, int n) {\n  out[1] = -in[0] % n;\n}\n",
          "launch = { grid = 1, block = 1 }\ncompile.flags = '-maxrregcount 32'\nargs = { out = { "
          "count = 2 }, in = [5, -2], n = 3 }"};
}

TEST(Repro, ATypicalResultReadsAsIfWrittenByHand) {
  Program program = smallProgram();
  program.expectation.buffers = {{0, Blob({0, 0, 0, 0, 7}), Blob({1})}};
  EXPECT_EQ(
      reproProgram(program.kernelCase, program.signature, program.inputs, program.expectation),
      R"(// nvcc -arch=sm_90 --maxrregcount=32 repro.cu -o repro && ./repro
// Exits 1 if the result is wrong, 0 if not, and 2 if CUDA cannot run it.
#include <cstdio>
#include <cstdlib>

__global__ void k(unsigned* out, const int* in, int n) {
  out[1] = -in[0] % n;
}

void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(error));
  exit(2);
}

int main() {
  int *d_in;
  unsigned *d_out;
  check(cudaMalloc(&d_out, 8));
  check(cudaMalloc(&d_in, 8));
  check(cudaMemset(d_out, 0, 8));
  int h_in[2] = {5, -2};
  check(cudaMemcpy(d_in, h_in, sizeof h_in, cudaMemcpyHostToDevice));
  k<<<1, 1>>>(d_out, d_in, 3);
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
  unsigned expected = 7, actual;
  check(cudaMemcpy(&actual, d_out + 1, sizeof actual, cudaMemcpyDeviceToHost));
  printf("out[1]: expected %u, actual %u\n", expected, actual);
  return actual != expected;
}
)");
}

/// The parameter says whether the program goes through NVRTC.
class BuiltRepro : public testing::TestWithParam<bool> {
protected:
  void SetUp() override {
    if (sharedFrontend().toolkit().nvcc.empty())
      GTEST_SKIP() << "the toolkit has no nvcc";
  }
};

INSTANTIATE_TEST_SUITE_P(NvccAndNvrtc, BuiltRepro, testing::Bool());

TEST_P(BuiltRepro, PassesAndChecksDataOfEveryShape) {
  Program program(R"(#include <cuda_fp16.h>
class Params { const int gain; const short* rows; float scale; public: __device__ Params(); };
struct Node { Node* next; char tag; double weight; };
struct Flags { unsigned low : 3; int middle : 7; bool on; };
union Either { long long number; int* pointer; };
namespace dsp { __constant__ float weights[3]; }
__device__ int* cursor;
template <class T, int N>
__global__ void k(Params params, Node* list, T** planes, Flags* flags, float4* quads, __half* halves, Either either,
                  __int128* wide, float* odd, int* ramp, int* sparse, Node* many, __half gain) {})",
                  R"toml(kernel = "k<float, 2>"
launch = { grid = [2, 3], block = [4, 1, 2], shared_bytes = 65536, cooperative = true }
globals = { weights = [0.1, -0.0, inf], cursor = { within = "ramp", offset = 8 } }
[args]
params = { gain = -3, rows = [1, -32768], scale = "nan(0x1)" }
list = [{ next = { within = "list", offset = 24 }, tag = 65 }, { weight = 0.1 }]
planes = [{ count = 2 }, "null", { within = "ramp", offset = 3 }]
flags = [{ low = 5, middle = -2, on = true }]
quads = [1, 2, 3, nan]
halves = [0.1, -inf, nan]
either = { pointer = { within = "ramp" } }
wide = ["-2"]
odd = [1, "-nan(0x5)"]
ramp = { count = 2000, fill = "iota" }
sparse = { count = 3000, values = [0, 4] }
many = { count = 40, random = { seed = 1 } }
gain = 1.5)toml");
  program.expectation.buffers[1].ignored = Blob(Bytes(9, 0xff));
  ASSERT_NO_FATAL_FAILURE(program.build(GetParam()));

  const Outcome right = program.run();
  EXPECT_EQ(right.status, 0);
  EXPECT_EQ(right.output, program.rightLaunch() + "as expected\n");
  EXPECT_THAT(program.runWithFlipped("ramp", 20).output,
              EndsWith("\nramp[5]: expected 5, actual 4\n"));
  EXPECT_THAT(program.runWithFlipped("planes.0", 7, 0x80).output,
              EndsWith("\nplanes.0[1]: expected 0, actual -0\n"));
  for (const auto& [buffer, offset] : std::map<std::string, int>{{"list", 40},
                                                                 {"planes", 8},
                                                                 {"planes", 16},
                                                                 {"flags", 1},
                                                                 {"halves", 0},
                                                                 {"wide", 15},
                                                                 {"sparse", 11999}})
    EXPECT_EQ(program.runWithFlipped(buffer, offset).status, 1) << buffer;

  EXPECT_EQ(program.runWithFlipped("list", 8).status, 0) << "no evidence";
  EXPECT_EQ(program.runWithFlipped("list", 34).status, 0) << "padding";
  EXPECT_EQ(program.runWithFlipped("flags", 1, 0x80).status, 0) << "padding among bit-fields";
  EXPECT_EQ(program.runWithFlipped("quads", 12).status, 0) << "another NaN";
  EXPECT_EQ(program.run("ENDS=early").status, 2);
}

TEST_P(BuiltRepro, RepeatsTheLaunchFromTheSameStateWhateverTheSourcesNames) {
  Program program(R"(typedef long long int64_t;
struct check { int x; };
enum class Mode : char { Off, Fast };
__device__ short launch;
__global__ void index(float* actual, const int64_t* d_actual, check* expected, Mode mode, Mode other, bool on,
                      char* tail, void* raw, int (*rows)[2], int64_t least, float main) {})",
                  R"(launch = { grid = 1, block = [2, 2] }
[args]
actual = [100, 1]
d_actual = [7]
expected = [{ x = 1 }]
mode = "Fast"
other = -5
on = true
tail = { within = "actual", offset = 5 }
raw = { type = "bfloat16", values = [1.5] }
rows = [[1, 2]]
least = "-9223372036854775808"
main = 1e-40)");
  program.expectation.launches = 3;
  program.expectation.relativeTolerance = 0.01;
  ASSERT_NO_FATAL_FAILURE(program.build(GetParam()));

  const std::string launch = "global 7777\n" + program.rightLaunch();
  const Outcome close = program.runWithFlipped("actual", 0);
  EXPECT_EQ(close.status, 0);
  EXPECT_EQ(close.output, launch + launch + launch + "as expected\n");
  const Outcome late = program.run("FLIP='2 0 6 64'");
  EXPECT_EQ(late.status, 1);
  EXPECT_THAT(late.output, EndsWith("\nactual[1]: expected 1, actual 1.5\n"));
}

TEST_P(BuiltRepro, HoldsInexactFloatsToTheirBounds) {
  Program program("__global__ void k(float* out) {}",
                  "launch = { grid = 1, block = 1 }\nargs = { out = [1, 1] }");
  const auto boundAt = [](std::uint64_t offset) {
    return emulator::Bound{offset, 0x3f7ffffe, 0x3f800002, emulator::FloatFormat::F32};
  };
  program.expectation.buffers[0].ignored = Blob(Bytes(8, 0xff));
  program.expectation.buffers[0].bounds = {boundAt(0), boundAt(4)};
  ASSERT_NO_FATAL_FAILURE(program.build(GetParam()));
  EXPECT_EQ(program.runWithFlipped("out", 4, 2).status, 0);
  const Outcome outside = program.runWithFlipped("out", 4, 3);
  EXPECT_EQ(outside.status, 1);
  EXPECT_THAT(outside.output, EndsWith("\nout[1]: expected 1, actual 1.00000036\n"));
}

TEST_P(BuiltRepro, ChecksAVariable) {
  Program program("__device__ short total;\n__global__ void k() {}",
                  "launch = { grid = 1, block = 1 }");
  program.expectation.buffers = {{0, Blob({0x77, 0x76})}};
  ASSERT_NO_FATAL_FAILURE(program.build(GetParam()));
  const Outcome outcome = program.run();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.output, EndsWith("\ntotal: expected 30327, actual 30583\n"));
}

TEST(Repro, ChecksThePrintedTextInAnyOrderAndWithinItsRanges) {
  if (sharedFrontend().toolkit().nvcc.empty())
    GTEST_SKIP() << "the toolkit has no nvcc";
  // The stand-in prints this for the launch.
  const emulator::PrintCall launch{.text = "launch 1 1 1, 1 1 1, 0, 0\n"};
  for (const bool isExact : {true, false}) {
    Program program("__global__ void read() {}", "launch = { grid = 1, block = 1 }");
    emulator::PrintCall call{.text = "x=2.5\n"};
    if (!isExact)
      call.markedValues = {{2, 5, emulator::Inexact, false, {{2.4, 2.6}}}};
    program.expectation.printing = {{call, launch}};
    ASSERT_NO_FATAL_FAILURE(program.build(false));
    EXPECT_EQ(program.run("PRINTS='x=2.5\n'").output, "as expected\n");
    EXPECT_EQ(program.run("PRINTS='x=2.6\n'").status, isExact ? 1 : 0);
    for (const char* wrong : {"x=2.7\n", "", "x=2.5\nx=2.5\n"})
      EXPECT_EQ(program.run(fmt::format("PRINTS='{}'", wrong)).status, 1) << wrong;
  }
}

TEST_P(BuiltRepro, ShowsAFaultOrAHang) {
  for (const auto& [symptom, ending] :
       {std::pair(Symptom::Fault, "ENDS=fault"), {Symptom::Hang, "ENDS=hang"}}) {
    Program program = smallProgram();
    program.expectation = {.symptom = symptom, .hangSeconds = 0};
    ASSERT_NO_FATAL_FAILURE(program.build(GetParam()));
    EXPECT_EQ(program.run().status, 0);
    const Outcome failure = program.run(ending);
    EXPECT_EQ(failure.status, 1);
    EXPECT_THAT(failure.output, StartsWith(program.rightLaunch() + "expected "));
  }
}

} // namespace
} // namespace cureduce
