// The small form of the faulty device's campaign; bench/faulty.cpp is the long one.

#include "tests/helpers/faulty/campaign.h"
#include "tests/helpers/lawful/workloads.h"
#include "tests/helpers/playground.h"

namespace cureduce::faulty {
namespace {

TEST(FaultyDevice, ChangesOneInstructionInEachWay) {
  const std::string ptx = "{\n\t.reg .f32 %f<9>;\n\t@%p1 sub.f32 \t%f3, %f2, 0f3F800000;\n}";
  std::vector<std::string> modules;
  for (const Fault& fault : faultsOf(ptx))
    modules.push_back(llvm::StringRef(fault.appliedTo(ptx)).split(";\n").second.drop_back(2).str());
  EXPECT_THAT(modules,
              testing::UnorderedElementsAre(
                  "", "@%p1 add.f32 %f3, %f2, 0f3F800000;", "@!%p1 sub.f32 %f3, %f2, 0f3F800000;",
                  "@%p1 sub.f32 %f2, %f2, 0f3F800000;", "@%p1 sub.f32 %f3, %f1, 0f3F800000;",
                  "@%p1 sub.f32 %f3, %f2, 0f40000000;", "@%p1 sub.f32 %f3, 0f3F800000, %f2;",
                  "@%p1 sub.f32 %f3, %f2, 0f3F800000; @%p1 mul.rn.f32 %f3, %f3, 0f3F83D70A;"));
}

TEST(FaultyDevice, GetsNoWrongResultCalledRight) {
  constexpr unsigned faultsOfEach = 8;
  const std::uint64_t workloads = lawful::allWorkloads().size();
  Campaign campaign(builtFile("cureduce"));
  unsigned miscompiles = 0;
  for (std::uint64_t workload = 0; workload < workloads; ++workload) {
    unsigned judged = 0;
    // Every other one has fast math.
    for (std::uint64_t seed = workload + workload % 2 * workloads;
         judged < faultsOfEach && seed < 200 * workloads; seed += 2 * workloads)
      if (const std::optional<lawful::TrialResult> result = campaign.checkFault(seed)) {
        ++judged;
        miscompiles += result->verdict == Verdict::Miscompile;
        EXPECT_EQ(result->fault, "");
      }
  }
  EXPECT_GE(miscompiles, 0.95 * faultsOfEach * workloads);
}

} // namespace
} // namespace cureduce::faulty
