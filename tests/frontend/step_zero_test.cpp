#include "tests/frontend/step_zero_support.h"

#include <llvm/ADT/ScopeExit.h>

namespace cureduce {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class StepZero : public StepZeroTest {
protected:
  /// Lines that end in `//-` must go, and all others stay. A second step zero changes nothing.
  void expectMarkedLinesGo(llvm::StringRef text, const std::string& kernel = "") const {
    std::string expected;
    for (const llvm::StringRef line : llvm::split(text.trim('\n'), '\n'))
      if (!line.ends_with("//-"))
        expected += line.str() + "\n";
    EXPECT_EQ(fixedPointOf(text.str(), kernel), expected);
  }

  std::string fixedPointOf(const std::string& text, const std::string& kernel = "") const {
    const Case first = run(text, kernel);
    EXPECT_EQ(run(first.source.text, first).source.text, first.source.text);
    return first.source.text;
  }
};

TEST_F(StepZero, DropsHostCodeAndOtherKernels) {
  expectMarkedLinesGo(R"(
#include <immintrin.h> //-
#include <cuda_fp16.h> //-
#include <string> //-
using namespace std; //-
const string p = "a name that the kernel uses too"; //-
struct Timer { string name; __m128 lanes; } timer; //-
__device__ int unused(half); //-
__device__ int twice(int);
__device__ float twice(float x) { return 2 * x; } //-
extern "C" {
enum Level level(void) { return nonsense; } //-
__global__ void k(int* p) { *p = twice(*p); }
}
__global__ void other() {} //-
int main() { k << <1, 1 >> >(0); } //-
__device__ int twice(int x) { return 2 * x; }
)",
                      "k");
}

TEST_F(StepZero, DropsTheHostMembersOfAClass) {
  expectMarkedLinesGo(R"(
template <class T> struct View {
  View(T* p) : data{p}, size{1} {} //-
  ~View(); //-
  template <class U> void print(U& out) const { out << size; } //-
  friend void swap(View&, View&) {} //-
  static int instances; //-
public:
  __device__ T& operator[](int i) const;
  T* data;
  int size;
};
template <class T> View<T>::~View() {} //-
template <class T> __device__ T& View<T>::operator[](int i) const { return data[i]; }
__global__ void k(View<int> v) { v[0] = 1; }
)");
}

TEST_F(StepZero, DropsMethodsThatNothingNames) {
  expectMarkedLinesGo(R"(
int log(int); //-
template <class T> struct Cell {
  __host__ __device__ void trace() { log(1); } //-
  __device__ int probed();
  __device__ virtual int overridable() { return 0; }
  template <int N> __device__ static int scaled() { return N; }
  __device__ int get() { return Cell<char>::scaled<2>(); }
};
template <class T> __device__ auto has(T* p) -> decltype(p->probed()) { return 1; }
__global__ void k(Cell<int>* p, int* out) { *out = has(p) + p->get(); }
)");
}

TEST_F(StepZero, KeepsWhatOnlyDecidesTheMeaningOfAName) {
  expectMarkedLinesGo(R"(
namespace a { typedef struct __align__(8) { int x; } Pair; }
namespace b { constexpr int times = 2, threads = 32; }
namespace unused { struct Other; } //-
using namespace a;
using namespace unused; //-
namespace c = b;
using c::times;
#pragma pack(push, 1)
template <class T> struct Size { static const int value = 0; };
#pragma pack(pop)
template <> struct Size<Pair> { static const int value = 1; };
template <> struct Size<Other> { static const int value = 2; }; //-
template <class T> struct Size<T*> { static const int value = 3; };
__device__ int2 operator+(int2 x, int2) { return x; }
__device__ int3 operator+(int3 x, int3) { return x; } //-
template <class T> __global__ void __launch_bounds__(b::threads) k(T* p, int2 v) {
#pragma unroll times
  for (;;) p->x = Size<T>::value + [&](auto w) { return w + w; }(v).x;
}
template __global__ void k<Pair>(Pair*, int2); //-
)",
                      "k<Pair>");
}

TEST_F(StepZero, KeepsTheGlobalsThatTheCaseSets) {
  Case outline = caseOf("");
  outline.globals["n::set"] = {};
  EXPECT_EQ(run("namespace n { __constant__ int set; __device__ int unset; }\n"
                "__global__ void k() {}",
                outline)
                .source.text,
            "namespace n { __constant__ int set; }\n__global__ void k() {}\n");
}

TEST_F(StepZero, MarksConstexprFunctionsForTheDevice) {
  EXPECT_THAT(fixedPointOf("template <class T> static constexpr T half(T x) { return x / 2; }\n"
                           "__global__ void k() { __shared__ int a[half(8)]; }"),
              StartsWith("template <class T> __host__ __device__ static constexpr T half"));
}

TEST_F(StepZero, ReplacesStandardHeaders) {
  EXPECT_EQ(
      fixedPointOf(R"(#include <algorithm>
#include <cstdint>
__global__ void k(std::uint32_t* p, int64_t q, std::size_t n) {
  using std::swap;
  swap(p[0], p[1]);
  *p = *p ?std::min<uint>(*p, INT_MAX):std::sqrt(M_PI) * INFINITY;
})"),
      R"(template <class T> __host__ __device__ constexpr const T& std_min(const T& a, const T& b) { return b < a ? b : a; }
template <class T> __host__ __device__ constexpr void std_swap(T& a, T& b) { T t = (T&&)a; a = (T&&)b; b = (T&&)t; }
typedef long int64_t;
typedef unsigned int uint32_t;
typedef unsigned int uint;

__global__ void k(uint32_t* p, int64_t q, size_t n) {
  std_swap(p[0], p[1]);
  *p = *p ?std_min<uint>(*p, 2147483647): ::sqrt(3.14159265358979323846) * __builtin_bit_cast(float, 0x7f800000);
}
)");
}

TEST_F(StepZero, LeavesCudasOwnFunctionWhereThatIsTheOneCalled) {
  EXPECT_THAT(textOf("#include <algorithm>\nusing namespace std;\n"
                     "template <class T> __global__ void k(T* p) { *p = min(*p, 1u); }",
                     "k<int>"),
              Not(HasSubstr("std")));
}

TEST_F(StepZero, TakesOtherStandardNamesFromCudaStd) {
  EXPECT_EQ(fixedPointOf(R"(#include <cstdint>
#include <limits>
#include <cuda_fp16.h>
using namespace std;
__global__ void k(int64_t* p, half) { *p = numeric_limits<int64_t>::digits; })"),
            R"(#include <cuda/std/cstdint>
#include <cuda/std/limits>
#include <cuda_fp16.h>

__global__ void k(int64_t* p, half) { *p = cuda::std::numeric_limits<int64_t>::digits; }
)");
}

TEST_F(StepZero, KeepsTheDeviceHeadersThatAreUsed) {
  EXPECT_EQ(fixedPointOf(R"(#define __CUDA_NO_HALF_OPERATORS__
#include <cuda_runtime.h>
#include "math_constants.h"
#include <cuda_fp16.h>
#include <cuda_bf16.h>
__device__ half operator+(half a, half) { return a; }
__global__ void k(half* p) { *p = *p + half(CUDART_INF_F); })"),
            R"(#define __CUDA_NO_HALF_OPERATORS__
#include <cuda_fp16.h>
#include <math_constants.h>

__device__ half operator+(half a, half) { return a; }
__global__ void k(half* p) { *p = *p + half(CUDART_INF_F); }
)");
}

TEST_F(StepZero, IncludesTheDeviceRuntimeForNvrtc) {
  EXPECT_THAT(fixedPointOf("__global__ void k() { cudaGridDependencySynchronize(); }"),
              StartsWith("#include <cuda_device_runtime_api.h>\n"));
}

TEST_F(StepZero, WritesOutTheTypedefsOfAHostHeader) {
  EXPECT_EQ(fixedPointOf("#include <cuda.h>\n__global__ void k(cuuint64_t, float2) {}"),
            "typedef unsigned long cuuint64_t;\n\n__global__ void k(cuuint64_t, float2) {}\n");
}

TEST_F(StepZero, KeepsAFlagThatConfiguresAHeaderAsADefinition) {
  EXPECT_THAT(textOf("#include <cuda_fp16.h>\n__global__ void k(half) {}", "",
                     {"-D__CUDA_NO_HALF_CONVERSIONS__", "-DOTHER"}),
              StartsWith("#define __CUDA_NO_HALF_CONVERSIONS__ 1\n#include <cuda_fp16.h>\n"));
}

TEST_F(StepZero, KeepsNoHeaderForABuiltInFunctionThatItUsedFirst) {
  EXPECT_THAT(textOf("#include <cooperative_groups.h>\n#include <cstdio>\n"
                     "__global__ void k() { __syncthreads(); }"),
              StartsWith("__global__"));
}

TEST_F(StepZero, ReadsKernelCuInTheCurrentFolder) {
  write("kernel.cu", "__global__ void here() {}\n");
  const fs::path before = fs::current_path();
  const llvm::scope_exit restore([&] { fs::current_path(before); });
  fs::current_path(folder());
  Frontend fresh(findToolkit());
  EXPECT_EQ(stepZero(fresh, "kernel.cu", caseOf("")).source,
            Source::verbatim("__global__ void here() {}\n"));
}

TEST_F(StepZero, IncludesOnlyThePublicPartOfCubAndFollowsItsCalls) {
  EXPECT_THAT(textOf(R"(#include <cub/block/specializations/block_reduce_warp_reductions.cuh>
struct Sum { int x; };
__device__ Sum operator+(Sum a, Sum b) { return {a.x + b.x}; }
__shared__ cub::WarpReduce<Sum>::TempStorage storage;
__global__ void k(Sum* p) { *p = cub::WarpReduce<Sum>(storage).Sum(*p); })"),
              AllOf(StartsWith("#include <cub/warp/warp_reduce.cuh>"), HasSubstr("operator+"),
                    Not(HasSubstr("specializations"))));
}

TEST_F(StepZero, KeepsTheExplicitSpecialisationsThatAreUsed) {
  EXPECT_THAT(textOf(R"(template <class T> __device__ T pick(T) { return 1; }
template <> __device__ int pick<int>(int) { return 101; }
template <> __device__ short pick(short) { return 102; }
template <class T> struct S {
  __device__ int get() { return 2; }
  template <class U> __device__ int as() { return 3; }
  static const int number;
};
template <> __device__ int S<int>::get() { return 103; }
template <> template <> __device__ int S<int>::as<char>() { return 104; }
template <> const int S<int>::number = 105;
template <class T> constexpr int size = 4;
template <> constexpr int size<int> = 106;
template <class T> __device__ int via(T x) { return pick(x); }
__global__ void k(int* out) {
  *out = pick(1) + via<short>(1) + S<int>().get() + S<int>().as<char>() + S<int>::number + size<int>;
})"),
              AllOf(HasSubstr("101"), HasSubstr("102"), HasSubstr("103"), HasSubstr("104"),
                    HasSubstr("105"), HasSubstr("106")));
}

TEST_F(StepZero, TellsAKernelFromTheToolkitsFunctionOfThatName) {
  EXPECT_EQ(run("__global__ void norm(float*) {}", "norm").kernel, "(void (*)(float *))norm");
}

constexpr const char* manyKernels = R"(#define TILE 4
enum class Mode { Off, On };
namespace { template <class T, Mode, int> __global__ void blur(T*) {} }
template <int N> __global__ void never() {}
__global__ void twice(int) {}
__global__ void twice(const float*) {}
int main() { blur<short, Mode::On, TILE><<<1, 1>>>(nullptr); })";

TEST_F(StepZero, NamesTheKernelWithoutMacrosOrMangling) {
  const auto nameFor = [&](const char* given) { return run(manyKernels, given).kernel; };
  EXPECT_EQ(nameFor("blur<std::size_t, Mode::On, TILE>"), "blur<size_t, Mode::On, 4>");
  EXPECT_EQ(nameFor("_ZN39_GLOBAL__N__1b5a3c1e_7_main_cu_a3c2f1d04blurIsL4Mode1ELi4EEEvPT_"),
            "blur<short, (Mode)1, 4>");
  EXPECT_EQ(nameFor("_Z5twicePKf"), "(void (*)(float const*))twice");
  EXPECT_EQ(run("template <int> __global__ void k() {} int main() { k<3><<<1, 1>>>(); }").kernel,
            "k<3>");
}

TEST_F(StepZero, TellsAKernelFromTheHostFunctionOfItsName) {
  const std::string text = R"(
    __global__ void gelu(float* p) { *p = 1; }
    void gelu(float* p, int block) { gelu<<<1, block>>>(p); })";
  for (const char* given : {"gelu", "_Z4geluPf"}) {
    const Case result = run(text, given);
    EXPECT_EQ(result.kernel, "gelu");
    EXPECT_THAT(result.source.text, Not(HasSubstr("block")));
  }
}

TEST_F(StepZero, KeepsANamespaceThatTheToolkitsMacrosOpenAndClose) {
  const Case result = run(R"(
    #include <thrust/detail/config/namespace.h>
    THRUST_NAMESPACE_BEGIN
    __device__ int unused() { return 0; }
    __device__ int one() { return 1; }
    THRUST_NAMESPACE_END
    __global__ void k(int* p) { *p = thrust::one(); })");
  EXPECT_THAT(result.source.text,
              AllOf(HasSubstr("THRUST_NAMESPACE_END"), Not(HasSubstr("unused"))));
}

TEST_F(StepZero, ReportsTheKernelsOwnErrors) {
  EXPECT_THAT(refusal("__device__ int f(int);\n__global__ void k() {\n  f(missing);\n}"),
              HasSubstr("main.cu:3: error: use of undeclared identifier 'missing'"));
  EXPECT_THAT(refusal("typedef missing T;\n__global__ void k(T* p) {}"),
              HasSubstr("main.cu:1: error: unknown type name 'missing'"));
  EXPECT_THAT(refusal("template <int N> __global__ void k() {\n  static_assert(N > 1);\n}", "k<1>"),
              HasSubstr("main.cu:2: error: static assertion failed"));
  EXPECT_THAT(refusal("__global__ void k() {\n  int x = 1\n"), HasSubstr("main.cu:2: error"));
  EXPECT_THAT(refusal("__global__ void scale() {}", "scael"), HasSubstr("did you mean `scale`?"));
}

TEST_F(StepZero, GivesAProgramAndItsKernelsFileTheSameResult) {
  const fs::path folder = "tests/data/cases/applications/film_grain";
  const Case outline = caseOf("", "pix::finish_frame<2, 1>");
  const Source source = stepZero(sharedFrontend(), folder / "main.cu", outline).source;
  EXPECT_EQ(source.text, stepZero(sharedFrontend(), folder / "kernel.cu", outline).source.text);
  EXPECT_EQ(source.placeOf(source.text.find("struct Look")), (Place{folder / "kernel.cu", 13}));
}

} // namespace
} // namespace cureduce
