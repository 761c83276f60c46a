#include "db/database.h"
#include "reducer/search/pass_scheduler.h"
#include "transforms/transform.h"

#include <gmock/gmock.h>
#include <random>

namespace cureduce {
namespace {

/// An oracle that sees only the text of a candidate.
class TextOracle : public Tools {
public:
  std::function<bool(const std::string& text)> keeps;

  Answer<Analysis> analyse(const Case&, const std::optional<emulator::Options>&) override {
    return Analysis{};
  }
  Compilation compile(const CompileRequest&) override { return {}; }
  Answer<emulator::Outcome> emulate(const Module&, const Inputs&, std::uint64_t) override {
    return emulator::Outcome{};
  }
  Runs launch(const Module&, const Inputs&, std::uint32_t, double) override { return NoAnswer{}; }
  Answer<CommandResult> runScript(const Files& files, const std::string&, unsigned) override {
    return CommandResult{.status = keeps(files.at("kernel.cu")) ? 0 : 1};
  }
};

/// Its source is the alphabet, one token for each letter.
class PassScheduler : public testing::Test {
protected:
  PassScheduler() {
    std::string text;
    for (char letter = 'a'; letter <= 'z'; ++letter)
      text += {letter, ' '};
    base.kernelCase.source = Source::verbatim(text);
    base.assessment = {.verdict = CandidateVerdict::Kept, .size = {.tokens = 26}};
  }

  /// One edit for each letter, of a transform that seldom succeeds.
  static std::vector<Proposal> removalsOf(std::string_view letters) {
    const auto& all = transforms::allTransforms();
    const auto unlikely = static_cast<TransformId>(
        std::ranges::min_element(all, {}, &transforms::Transform::chance) - all.begin());
    std::vector<Proposal> proposals;
    for (const char letter : letters) {
      const std::uint32_t offset = 2 * (letter - 'a');
      proposals.push_back({unlikely, Edit().remove({offset, offset + 1}), 1, offset});
    }
    return proposals;
  }

  /// The letters that are gone after the passes, which are leaps unless `gather` is set.
  std::string lostTo(const std::vector<std::string>& passes, unsigned laneCount,
                     bool gather = false) {
    VerdictCache cache(history, history.beginRun({}));
    CandidatePool pool(context, goal, cache, laneCount);
    TransformStats stats;
    PassContext context{pool,        stats, [] { return 0U; }, [](auto&) {}, [](auto&, auto&) {},
                        [](auto&) {}};
    std::vector<PassMaker> makers;
    makers.reserve(passes.size());
    for (const std::string& letters : passes)
      makers.emplace_back([&] {
        return gather ? mergingPass(context, base, removalsOf(letters))
                      : firstSuccessPass(context, base, removalsOf(letters), Growth::Forbidden);
      });
    const std::optional<Success> success = runPasses(context, makers);
    return success ? missingFrom(success->judged.kernelCase.source.text) : "";
  }

  static std::string missingFrom(const std::string& text) {
    std::string missing;
    for (char letter = 'a'; letter <= 'z'; ++letter)
      if (text.find(letter) == std::string::npos)
        missing += letter;
    return missing;
  }

  TextOracle oracle;
  const OracleContext context{oracle};
  const Goal goal{.kind = Oracle::Kind::Script, .checked = false};
  const TemporaryFolder folder;
  Database database{folder.path() / "history.db"};
  History history{database};
  JudgedCase base;
};

TEST_F(PassScheduler, AnIdleLaneStartsTheNextPassWhoseSuccessYieldsToAnEarlierOne) {
  std::promise<void> laterIsJudged;
  oracle.keeps = [&](const std::string& text) {
    if (missingFrom(text) == "b")
      laterIsJudged.set_value();
    else
      laterIsJudged.get_future().wait();
    return true;
  };
  EXPECT_EQ(lostTo({"a", "b"}, 2), "a");
}

TEST_F(PassScheduler, ALaterPassCountsOnceAllBeforeItHaveFailed) {
  oracle.keeps = [](const std::string& text) { return missingFrom(text) >= "d"; };
  for (const unsigned pool : {1, 2, 8}) {
    // With many jobs, a pass takes the smallest of the edits that are under way.
    EXPECT_THAT(lostTo({"ab", "", "cde", "f"}, pool), testing::AnyOf("d", pool < 8 ? "d" : "e"));
    EXPECT_EQ(lostTo({"ab", "", "c"}, pool), "");
  }
}

TEST_F(PassScheduler, OneLaneJudgesNothingAhead) {
  std::vector<std::string> judged;
  oracle.keeps = [&](const std::string& text) {
    return judged.emplace_back(missingFrom(text)) == "b";
  };
  EXPECT_EQ(lostTo({"abc", "d"}, 1), "b");
  EXPECT_THAT(judged, testing::ElementsAre("a", "b"));
}

TEST_F(PassScheduler, AGatheringMergesEveryHarmlessEditOnAnyNumberOfLanes) {
  std::mt19937 random(1);
  for (unsigned round = 0; round < 24; ++round) {
    // Fewer than half, so that the pass does not stop early.
    const std::string offered = "abcdefghijkl";
    std::string harmless;
    std::ranges::sample(offered, std::back_inserter(harmless), round % 12, random);
    oracle.keeps = [&](const std::string& text) {
      return std::ranges::includes(harmless, missingFrom(text));
    };
    EXPECT_EQ(lostTo({offered}, 1 + round % 7, true), harmless);
  }
}

} // namespace
} // namespace cureduce
