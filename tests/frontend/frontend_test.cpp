#include "tests/frontend/support.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

namespace cureduce {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string irOf(const Case& kernelCase) {
  const Unit unit = sharedFrontend().parse(kernelCase, Emit::Ir);
  std::string text;
  llvm::raw_string_ostream stream(text);
  EXPECT_FALSE(llvm::verifyModule(unit.ir(), &stream)) << text;
  EXPECT_TRUE(unit.ir().getFunction(unit.signature().symbol));
  unit.ir().print(stream, nullptr);
  return text;
}

std::string refusal(const Case& kernelCase) {
  return refusalOf([&] { sharedFrontend().parse(kernelCase); });
}

TEST(Frontend, EmitsChecksAndLines) {
  const std::string ir = irOf(caseOf("__global__ void k(int* p) { p[0] = p[1] + p[2]; }"));
  EXPECT_THAT(ir, HasSubstr("__ubsan_handle_add_overflow"));
  EXPECT_THAT(ir, HasSubstr("filename: \"kernel.cu\""));
}

TEST(Frontend, ReadsThreadIndicesFromSpecialRegisters) {
  const std::string ir = irOf(caseOf("__global__ void k(int* p) { p[threadIdx.y] = gridDim.x; }"));
  EXPECT_THAT(ir, HasSubstr("read.ptx.sreg.tid.y"));
  EXPECT_THAT(ir, HasSubstr("read.ptx.sreg.nctaid.x"));
  EXPECT_THAT(ir, Not(HasSubstr("threadIdx")));
}

TEST(Frontend, CopiesThreadIndicesWhole) {
  const std::string ir =
      irOf(caseOf("__global__ void k(int* p) { auto t = threadIdx; dim3 b = blockIdx; "
                  "*p = t.z + b.x; }"));
  EXPECT_THAT(ir, HasSubstr("read.ptx.sreg.tid.z"));
  EXPECT_THAT(ir, Not(HasSubstr("@threadIdx")));
}

TEST(Frontend, FindsKernelsOfEveryKind) {
  const std::string text = R"(
    static __global__ void plain() {}
    extern "C" __global__ void unmangled() {}
    namespace { __global__ void hidden() {} }
    namespace a::b { template <class T, int N> __global__ void blur(T* p) { *p = N; } }
    __global__ void twice(int) {}
    __global__ void twice(float) {})";
  for (const auto& [name, symbol] :
       std::map<std::string, std::string>{{"plain", "_ZL5plainv"},
                                          {"unmangled", "unmangled"},
                                          {"hidden", "_ZN12_GLOBAL__N_16hiddenEv"},
                                          {"a::b::blur<short, 3>", "_ZN1a1b4blurIsLi3EEEvPT_"},
                                          {"(void (*)(float))twice", "_Z5twicef"}})
    EXPECT_THAT(irOf(caseOf(text, name)), HasSubstr("ptx_kernel void @" + symbol + "("));
}

TEST(Frontend, CompilesALaunchFromDeviceCode) {
  EXPECT_THAT(irOf(caseOf("__global__ void child() {}\n"
                          "static __global__ void parent() { child<<<1, 1>>>(); }",
                          "parent")),
              HasSubstr("LaunchDevice"));
}

TEST(Frontend, NamesTheOnlyKernel) {
  const Unit unit = sharedFrontend().parse(
      caseOf("namespace n { template <int N> __global__ void k() {} template __global__ void "
             "k<2>(); }"));
  EXPECT_EQ(unit.signature().kernel, "n::k<2>");
}

TEST(Frontend, SaysWhatIsWrongWithAKernelName) {
  const std::string text = "__global__ void scale() {} __device__ void helper() {}\n"
                           "namespace n { template <int N> __global__ void blur() {} }";
  EXPECT_THAT(refusal(caseOf(text, "scael")), HasSubstr("did you mean `scale`?"));
  EXPECT_THAT(refusal(caseOf(text, "blur<1>")), HasSubstr("did you mean `n::blur<1>`?"));
  EXPECT_THAT(refusal(caseOf(text, "n::blur")), HasSubstr("needs template arguments"));
  EXPECT_THAT(refusal(caseOf(text, "helper")),
              HasSubstr("no kernel `helper`, only `scale`, `n::blur<N>`"));
  EXPECT_THAT(refusal(caseOf(text)), HasSubstr("2 kernels"));
  EXPECT_THAT(refusal(caseOf("")), HasSubstr("defines no kernel"));
}

TEST(Frontend, ReportsErrorsAtTheUsersLines) {
  Case kernelCase = caseOf("__global__ void k() {\n  missing();\n}");
  kernelCase.source.files = {"lib/a.cuh"};
  kernelCase.source.origins[1].line = 40;
  EXPECT_THAT(refusal(kernelCase), HasSubstr("lib/a.cuh:40: error: use of undeclared identifier"));
}

TEST(Frontend, KeepsWarnings) {
  const Unit unit = sharedFrontend().parse(
      caseOf("#include <cuda_fp16.h>\n\n__global__ void k(int* p) { *p = *p << 40; }"));
  ASSERT_EQ(unit.warnings().size(), 1U);
  EXPECT_EQ(unit.warnings()[0].name, "shift-count-overflow");
  EXPECT_EQ(unit.warnings()[0].location, (Location{3, 37}));
}

TEST(Frontend, HonoursOnlyTheFlagsThatConcernTheSource) {
  const std::string text = "static_assert(N == 3 && __cplusplus > 201703); __global__ void k() {}";
  EXPECT_EQ(refusal(caseOf(text, "", {"-DN=3", "-std=c++20", "-Xptxas=-O1", "-G"})), "accepted");
}

TEST(Signature, LaysOutParametersAndGlobals) {
  const Unit unit = sharedFrontend().parse(caseOf(R"(#include <cuda_fp16.h>
    enum class Mode : short { Off = -1, On };
    struct Base { char tag; };
    struct Node : Base { const Node* next; union { half h; Mode mode; }; unsigned bits : 3; };
    namespace n { __constant__ float weights[3]; constexpr int size = 3; }
    __global__ void k(Node node, bool) {})"));
  const Signature& signature = unit.signature();
  EXPECT_EQ(signature.parameters[1].name, "arg1");

  const Type& node = signature.types[signature.parameters[0].type];
  ASSERT_EQ(node.members.size(), 5U);
  const auto typeOf = [&](int member) { return signature.types[node.members[member].type]; };
  EXPECT_EQ(node.size, 24U);
  EXPECT_EQ(typeOf(0).kind, Type::Kind::Signed);
  EXPECT_EQ(typeOf(1).element, signature.parameters[0].type);
  EXPECT_TRUE(typeOf(1).pointsToConst);
  EXPECT_EQ(typeOf(2).kind, Type::Kind::Half);
  EXPECT_EQ(node.members[3].bitOffset, 128U);
  EXPECT_TRUE(typeOf(3).enumerators[0].value == -1);
  EXPECT_EQ(node.members[4].bitWidth, 3U);

  ASSERT_EQ(signature.globals.size(), 1U);
  EXPECT_EQ(signature.globals[0].name, "n::weights");
  EXPECT_EQ(signature.globals[0].symbol, "_ZN1n7weightsE");
  EXPECT_EQ(signature.types[signature.globals[0].type].count, 3U);
}

} // namespace
} // namespace cureduce
