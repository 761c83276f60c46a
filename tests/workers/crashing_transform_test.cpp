#include "db/database.h"
#include "reducer/run/reduction.h"
#include "tests/helpers/playground.h"
#include "transforms/transform.h"

namespace cureduce {
namespace {

/// Loses its worker for the first `losses` queries that name one transform.
class LosingWorkers : public Workers {
public:
  LosingWorkers() : Workers(builtFile("cureduce"), findToolkit()) {}

  Answer<std::vector<Proposal>> propose(const ProposalQuery& query) override {
    const auto id = static_cast<TransformId>(&faulty - transforms::allTransforms().data());
    if (llvm::is_contained(query.transforms, id) && ++queries <= losses)
      return NoAnswer{NoAnswer::Kind::Loss, "signal 11"};
    return Workers::propose(query);
  }

  const transforms::Transform& faulty = *std::ranges::find(
      transforms::allTransforms(), transforms::Phase::Fine, &transforms::Transform::phase);
  unsigned losses = std::numeric_limits<unsigned>::max();
  unsigned queries = 0;
};

class ATransformThatCrashes : public testing::Test {
protected:
  Reduction run(bool strict) {
    const fs::path folder = playground.addCase(
        "case", "__global__ void kernel(int* out) { out[0] = 5 + 6; out[1] = 77; }",
        "[launch]\ngrid = 1\nblock = 1\n[args]\nout = { count = 2 }\n"
        "[oracle]\nkind = \"script\"\ncommand = \"grep -q 77 kernel.cu\"\n");
    return reduce(workers, history, loadCase(workers, folder, {.device = Device::Emulator}),
                  {.output = playground / "out", .ticket = false, .strict = strict}, {},
                  {[&](const std::string& note) { notes.push_back(note); }});
  }

  std::vector<std::string> recordedCrashes() {
    std::vector<std::string> names;
    for (const CandidateRecord& candidate : history.candidates(1))
      if (candidate.verdict == nameOf(CandidateVerdict::Broke) && candidate.reason == "signal 11")
        names.push_back(candidate.transform);
    return names;
  }

  const Playground playground;
  Database database{playground / "history.db"};
  History history{database};
  LosingWorkers workers;
  const std::string name{workers.faulty.name};
  std::vector<std::string> notes;
};

TEST_F(ATransformThatCrashes, IsRecordedAndNamedOnceAndNeverAskedAgain) {
  const Reduction reduction = run(false);
  EXPECT_TRUE(reduction.complete);
  EXPECT_LT(reduction.after.tokens, reduction.before.tokens);
  EXPECT_THAT(notes, testing::Contains(testing::HasSubstr(name)).Times(1));
  EXPECT_THAT(recordedCrashes(), testing::ElementsAre(name));
  EXPECT_EQ(workers.queries, 3);
}

TEST_F(ATransformThatCrashes, EndsAStrictRun) {
  EXPECT_THAT([&] { run(true); }, testing::Throws<Error>(testing::AllOf(
                                      testing::Property(&Error::status, ExitStatus::Internal),
                                      testing::Property(&Error::what, testing::HasSubstr(name)))));
  EXPECT_THAT(recordedCrashes(), testing::ElementsAre(name));
}

TEST_F(ATransformThatCrashes, IsNotBlamedForALossThatDoesNotRepeat) {
  workers.losses = 2;
  EXPECT_TRUE(run(true).complete);
  EXPECT_GT(workers.queries, 3);
  EXPECT_THAT(recordedCrashes(), testing::IsEmpty());
}

} // namespace
} // namespace cureduce
