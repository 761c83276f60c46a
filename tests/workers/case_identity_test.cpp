#include "workers/case_identity.h"

#include "db/database.h"
#include "reducer/search/verdict_cache.h"

namespace cureduce {
namespace {

Case caseWithEveryField() {
  Case full{Source::verbatim("__global__ void k(int* p) { *p = 1; }"),
            "k",
            {{2, 3, 4}, {5, 6, 7}, 8, true},
            {Compiler::Nvcc, "sm_90", {"-G", "-O1"}}};
  full.arguments["p"] = {Elements{.count = 9, .raw = Blob(Bytes(4, 7)), .type = "half"}};
  full.arguments["s"] = {Fields{{{"big", {Integer{1} << 100}}, {"to", {Within{"p", 4}}}}}};
  full.globals["g"] = {Elements{.items = {{0.25}, {Null{}}}}};
  full.oracle = {.kind = Oracle::Kind::Undefined,
                 .allow = {FindingKind::Race, FindingKind::Shift, FindingKind::Assumption},
                 .outputs = {"p"},
                 .absoluteTolerance = 0.5,
                 .relativeTolerance = 0.125,
                 .runs = 3,
                 .otherFlags = {"-O0"},
                 .otherToolkit = "other",
                 .match = "match",
                 .command = "command",
                 .timeoutSeconds = 2};
  return full;
}

// Queues hold these digests. Where this test fails, mend the code and not the test.
TEST(Identity, IsWhatEveryReleaseHasStored) {
  EXPECT_EQ(identityOf(Case{}), "0e319696808cd6385f745a377030e773");
  EXPECT_EQ(identityOf(caseWithEveryField()), "d281ddc422aad70a897093eac4114db1");
}

TEST(Identity, IgnoresLayoutAndOrigins) {
  Case other = caseWithEveryField();
  other.source = Source::verbatim("__global__ void k(int *p) {\n  *p=1; // one\n}\n", "other.cu");
  EXPECT_EQ(identityOf(other), identityOf(caseWithEveryField()));
}

TEST(Identity, ChangesWithTokensLaunchDataAndAnswers) {
  std::set<std::string> identities{identityOf(caseWithEveryField())};
  for (const auto change : std::initializer_list<void (*)(Case&)>{
           [](Case& other) { other.source.text += ";"; },
           [](Case& other) { other.launch.block.x = 1; },
           [](Case& other) { std::get<Elements>(other.arguments["p"].form).raw = Blob(Bytes(4)); },
           [](Case& other) { other.oracle.expected["p"] = Blob(Bytes{1}); },
           [](Case& other) { other.oracle.expected["p"] = Blob(Bytes{2}); }}) {
    Case other = caseWithEveryField();
    change(other);
    EXPECT_TRUE(identities.insert(identityOf(other)).second);
  }
}

TEST(VerdictCache, BelievesOnlyTheVerdictsOfItsOwnRelease) {
  const TemporaryFolder folder;
  Database database(folder.path() / "history.db");
  History history(database);
  const RunId run = history.beginRun({});
  VerdictCache(history, run, "7.0.0")
      .record("candidate", {}, {.verdict = CandidateVerdict::Kept}, 0);
  EXPECT_TRUE(VerdictCache(history, run, "7.0.0").find("candidate"));
  EXPECT_FALSE(VerdictCache(history, run, "7.0.1").find("candidate"));
}

} // namespace
} // namespace cureduce
