#include "db/database.h"
#include "reducer/search/descent.h"
#include "workers/workers.h"

#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <random>

namespace cureduce {
namespace {

const std::string alphabet = "abcdefghijklmnopqrstuvwxyz";
const TransformId likely = transformNamed("drop-parentheses");
const TransformId even = transformNamed("remove-statement");
const TransformId unlikely = transformNamed("remove-tokens");
const TransformId bigStep = transformNamed("slice-failure");

std::string lettersIn(std::string text) {
  std::erase(text, ' ');
  return text;
}

/// For sources in which each token is a letter. An edit removes one, and a big step a half.
class LetterWorkers : public Workers {
public:
  LetterWorkers() : Workers("", {}) {}

  std::function<bool(const std::string& letters)> keeps;
  std::function<TransformId(char letter)> removerOf = [](char) { return even; };

  Answer<Analysis> analyse(const Case&, const std::optional<emulator::Options>&) override {
    return Analysis{};
  }

  Answer<CommandResult> runScript(const Files& files, const std::string&, unsigned) override {
    return CommandResult{.status = keeps(lettersIn(files.at("kernel.cu"))) ? 0 : 1};
  }

  Proposals propose(const ProposalQuery& query) override {
    const std::string& text = query.kernelCase.source.text;
    if (!llvm::is_contained(text, 'a'))
      return NoAnswer{NoAnswer::Kind::Refusal};
    const auto size = static_cast<std::uint32_t>(text.size());
    const std::uint64_t whole = std::hash<std::string>()(lettersIn(text));
    std::vector<Proposal> all{{bigStep, Edit().remove({size / 2, size}), 1, whole, whole},
                              {bigStep, Edit().insert(0, {"1 "}), -1, whole + 1, whole + 1},
                              {bigStep, Edit().insert(0, {"2 "}), -1, whole + 2, whole + 2}};
    for (std::uint32_t at = 0; at < size; ++at)
      if (const unsigned char letter = text[at]; letter != ' ')
        all.push_back({removerOf(text[at]), Edit().remove({at, at + 1}), 1, letter, letter});
    std::erase_if(all, [&](const Proposal& proposal) {
      return !llvm::is_contained(query.transforms, proposal.transform);
    });
    return all;
  }
};

class Descent : public testing::Test {
protected:
  std::string leftOfAlphabet(unsigned jobs) {
    VerdictCache cache(history, history.beginRun({}));
    CandidatePool pool(oracle, goal, cache, jobs);
    std::set<TransformId> crashed;
    Proposer proposer(workers, crashed, {});
    EditStats stats;
    DescentContext context{pool,
                           proposer,
                           stats,
                           false,
                           [](TransformId, std::size_t) { return Lineage{}; },
                           [](const Lineage&) {},
                           [](const JudgedCase&, const Lineage&) {}};
    JudgedCase current{{Source::verbatim(fmt::format("{} ", fmt::join(alphabet, " ")))},
                       {.verdict = CandidateVerdict::Kept, .size = {.tokens = alphabet.size()}}};
    for (std::uint64_t tokens = 0; std::exchange(tokens, current.assessment.size.tokens) != tokens;
         stats.allowRetries())
      current = descend(context, {{bigStep}, {{{likely, even}}, {{unlikely}}}, 1}, current);
    return lettersIn(current.kernelCase.source.text);
  }

  LetterWorkers workers;
  const OracleContext oracle{workers};
  const Goal goal{.kind = Oracle::Kind::Script, .checked = false};
  const TemporaryFolder folder;
  Database database{folder.path() / "history.db"};
  History history{database};
};

TEST_F(Descent, LeavesExactlyWhatIsNeededWithAnyJobsAndAnyOrderOfVerdicts) {
  std::mt19937 random(1);
  for (unsigned round = 0; round < 120; ++round) {
    std::string needed = "a";
    std::ranges::sample(alphabet.substr(1), std::back_inserter(needed), round % 20, random);
    const std::uint64_t seed = random();
    workers.removerOf = [&](char letter) {
      return std::array{likely, even, unlikely}[(seed >> (letter % 32)) % 3];
    };
    workers.keeps = [&](const std::string& letters) {
      std::this_thread::sleep_for(
          std::chrono::microseconds(std::hash<std::string>()(letters) % 900));
      return llvm::all_of(needed, [&](char letter) { return llvm::is_contained(letters, letter); });
    };
    EXPECT_EQ(leftOfAlphabet(std::array{1, 2, 4, 8, 16, 32}[round % 6]), needed) << round;
  }
}

TEST_F(Descent, TakesOnlyOneOfTwoEditsThatHoldApartButNotTogether) {
  workers.keeps = [](const std::string& letters) {
    return llvm::is_contained(letters, 'a') && llvm::is_contained(letters, 'z') &&
           letters.find_first_of("bc") != letters.npos;
  };
  for (const TransformId remover : {likely, even, unlikely})
    for (const unsigned jobs : {1, 4, 16}) {
      workers.removerOf = [&](char) { return remover; };
      EXPECT_THAT(leftOfAlphabet(jobs), testing::AnyOf("abz", "acz"));
    }
}

TEST_F(Descent, JudgesTheSameCandidatesEachTimeWithOneJob) {
  std::vector<std::string> judged;
  workers.keeps = [&](const std::string& letters) {
    return judged.emplace_back(letters).starts_with('a') && llvm::is_contained(letters, 'q');
  };
  EXPECT_EQ(leftOfAlphabet(1), "aq");
  const std::vector<std::string> first = std::exchange(judged, {});
  leftOfAlphabet(1);
  EXPECT_EQ(judged, first);
}

} // namespace
} // namespace cureduce
