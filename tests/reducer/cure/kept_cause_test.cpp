// Which candidates of a reduction to the kernel's own fault still have its cause.

#include "oracle/goals/judge.h"
#include "tests/reducer/cure/faulty_kernel.h"

namespace cureduce {
namespace {

class KeptCause : public FaultyKernel {
protected:
  void aimAt(const std::string& source, unsigned blocks, unsigned threads,
             Oracle::Kind kind = Oracle::Kind::Undefined) {
    loaded_.emplace(load(source, blocks, threads)).kernelCase.oracle.kind = kind;
    goal_ = measureOriginal(loaded_->context, loaded_->kernelCase, true).goal;
  }

  /// With each text replaced.
  bool keeps(const std::map<std::string, std::string>& changes) const {
    const LoadedCase& loaded = loaded_.value();
    Edit edit;
    for (const auto& [text, replacement] : changes) {
      const std::uint32_t begin = loaded.kernelCase.source.text.find(text);
      edit.replace({begin, static_cast<std::uint32_t>(begin + text.size())}, {replacement});
    }
    const CandidateAssessment assessment =
        judge(loaded.context, goal_, applyEdit(loaded.kernelCase, edit), {100'000'000});
    EXPECT_NE(assessment.verdict, CandidateVerdict::Invalid) << assessment.reason;
    return assessment.kept();
  }

private:
  std::optional<LoadedCase> loaded_;
  Goal goal_;
};

TEST_F(KeptCause, OfAnOverrunStaysWhereTheDeviceFaultsToo) {
  aimAt("__global__ void k(int* out) { out[0] = out[out[1] * 0 + 9000000] * 3; }", 1, 1,
        Oracle::Kind::Reference);
  EXPECT_TRUE(keeps({{" * 3", ""}}));
  EXPECT_FALSE(keeps({{"+ 9000000", "- 9000000"}}));
}

TEST_F(KeptCause, OfARaceNeedsTheBarrierThatIsRight) {
  aimAt(R"(__global__ void k(int* out) {
    for (int i = 0; i < 2; ++i) {
      out[threadIdx.x] = i + 1;
      __syncthreads();
      int other = out[63 - threadIdx.x] * 3;
    }
  })",
        1, 64);
  EXPECT_TRUE(keeps({{" * 3", ""}}));
  EXPECT_FALSE(keeps({{"__syncthreads();", ""}}));
  EXPECT_FALSE(keeps({{"__syncthreads();", ""}, {"i < 2", "i < 1"}}));
}

TEST_F(KeptCause, OfARaceNeedsTheFlagAndTheNarrowFence) {
  aimAt(R"(__global__ void k(int* out) {
    if (blockIdx.x == 0) {
      out[1] = 7 * 3;
      __threadfence_block();
      atomicExch(out, 1);
    } else if (atomicAdd(out, 0) == 1) {
      __threadfence();
      out[2] = out[1];
    }
  })",
        2, 1);
  EXPECT_TRUE(keeps({{" * 3", ""}}));
  EXPECT_FALSE(keeps({{"__threadfence_block();", ""}}));
  EXPECT_FALSE(keeps({{"atomicAdd(out, 0) == 1", "true"}}));
}

TEST_F(KeptCause, OfAnOverrunIsItsObjectAndItsEnd) {
  aimAt(R"(__device__ int at(int* p, int i) { return p[i]; } __global__ void k(int* out) {
    int a[4] = {}, b[4] = {};
    *out = at(a, 5);
  })",
        1, 1);
  EXPECT_TRUE(keeps({{"a, 5", "a, 4"}}));
  EXPECT_FALSE(keeps({{"a, 5", "b, 5"}}));
  EXPECT_FALSE(keeps({{"a, 5", "a, -1"}}));
}

TEST_F(KeptCause, OfAnUnsetValueIsItsVariable) {
  aimAt(R"(__global__ void k(int* out) {
    int a[2], b[2];
    b[0] = 1;
    *out = a[0] + b[0];
  })",
        1, 1);
  EXPECT_TRUE(keeps({{" + b[0]", ""}}));
  EXPECT_FALSE(keeps({{"a[0] + ", ""}, {"b[0] = 1;", ""}}));
}

TEST_F(KeptCause, OfAnEndlessLoopIsItsCounter) {
  aimAt("__global__ void k(int* out) { for (unsigned char i = 0; i < 256; ++i) *out = 1; }", 1, 1);
  EXPECT_TRUE(keeps({{"*out = 1", ""}}));
  EXPECT_FALSE(keeps({{"i < 256", ""}}));
  EXPECT_FALSE(keeps({{"++i", ""}}));
}

TEST_F(KeptCause, OfAHiddenCarryNeedsBothStatements) {
  aimAt(R"(__global__ void k(int* out) {
    asm volatile("add.cc.u32 %0, %0, 1;" : "+r"(out[0]));
    asm("addc.u32 %0, %0, 0;" : "+r"(out[1]));
    out[2] = 1;
  })",
        1, 1);
  EXPECT_TRUE(keeps({{"out[2] = 1;", ""}}));
  EXPECT_FALSE(keeps({{"add.cc", "add"}}));
}

} // namespace
} // namespace cureduce
