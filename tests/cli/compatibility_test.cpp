#include "tests/helpers/playground.h"

namespace cureduce {
namespace {

using nlohmann::json;
using testing::HasSubstr;

/// A copy of what a release wrote, in a folder that it never saw. See tests/data/releases.
class Release : public testing::TestWithParam<std::string> {
protected:
  Release() {
    fs::copy("tests/data/releases/" + GetParam(), playground / "", fs::copy_options::recursive);
    playground.shell("ln -s $REAL_NVRTC libnvrtc.so");
  }

  Invocation invoke(const std::string& arguments) const {
    return playground.shell("cureduce " + arguments + " --db history.db --json");
  }

  json ask(const std::string& arguments, int status = 0) const {
    const Invocation invocation = invoke(arguments);
    EXPECT_EQ(invocation.status, status) << arguments << "\n" << invocation.err;
    return invocation.json();
  }

  /// For the commands that compile.
  json work(const std::string& arguments, int status = 0) const {
    return ask(arguments + " --toolkit libnvrtc.so", status);
  }

  /// Each field that the release printed must still be printed, with the same value.
  void expectAnswer(const std::string& arguments, const std::string& file) const {
    const json now = ask(arguments).flatten();
    const json then = json::parse(readFile(playground / "answers" / file)).flatten();
    for (const auto& [field, printed] : then.items()) {
      json expected = printed;
      if (expected.is_string() && expected.get<std::string>().starts_with("HERE"))
        expected = expected.get<std::string>().replace(0, 4, here);
      // A bug is new for a day only.
      if (expected != "new")
        EXPECT_EQ(now.value(field, json("absent")), expected) << field;
    }
  }

  std::map<std::string, json> entries() const {
    std::map<std::string, json> byName;
    for (const json& entry : json(ask("queue list")["entries"]))
      byName[entry["name"]] = entry;
    return byName;
  }

  const Playground playground;
  const std::string here = fs::canonical(playground / "");
};

TEST_P(Release, ItsCaseFileGivesTheSameBuffers) {
  const json buffers = ask("run cases/values --on reference -o values")["buffers"];
  const std::set<fs::path> answers(fs::directory_iterator(playground / "answers/values"), {});
  // Variables are outputs too since release 2.0.
  EXPECT_GE(buffers.size(), answers.size());
  for (const fs::path& answer : answers)
    EXPECT_EQ(readFile(playground / "values" / answer.filename()), readFile(answer)) << answer;
}

TEST_P(Release, ItsOraclesAreRead) {
  EXPECT_EQ(ask("queue add cases/oracles --trust")["added"].size(), 6);
  for (const std::string oracle : {"reference", "differential"})
    EXPECT_EQ(work("check cases/oracles/" + oracle + ".toml")["verdict"], "agrees");
}

TEST_P(Release, ItsHistoryShowsEachRunStepAndCandidate) {
  expectAnswer("history", "history.json");
  for (const json& run : json(ask("history")["runs"])) {
    const std::string command = "history " + run["id"].dump();
    EXPECT_EQ(ask(command + " --candidates")["candidates"].size(), run["candidates"]);
    json last;
    for (const json& step : json(ask(command)["steps"])) {
      last = ask(command + " --step " + step["step"].dump());
      EXPECT_THAT(last["source"].dump(), HasSubstr("__global__"));
    }
    if (run["complete"])
      EXPECT_EQ(last["source"], readFile(run["output"].get<fs::path>() / "kernel.cu"));
  }
}

TEST_P(Release, ItsFinishedResultStillFailsAndGetsANewTicket) {
  EXPECT_EQ(work("check finished", 1)["verdict"], "miscompile");
  fs::remove(playground / "finished/ticket.md");
  const Invocation ticket = invoke("ticket finished -j1 --toolkit libnvrtc.so");
  EXPECT_EQ(ticket.status, 0) << ticket.err;
  EXPECT_THAT(ticket.err, testing::Not(HasSubstr("does not hold this run")));
  EXPECT_THAT(readFile(playground / "finished/ticket.md"), HasSubstr("__mul24"));
}

TEST_P(Release, ItsStoppedRunGoesOn) {
  EXPECT_EQ(work("check stopped", 1)["verdict"], "miscompile");
  const json before = ask("history 2");
  // Were that release's verdicts believed, nothing could be smaller than this.
  playground.shell(R"(sqlite3 history.db "UPDATE candidates SET details =
                      json_set(details, '$.size.tokens', 1) WHERE run = 2")");
  const json resumed =
      work("reduce cases/inbox/difference.toml -o stopped --resume --no-ticket -j1");
  EXPECT_EQ(resumed["run"], 2);
  EXPECT_EQ(resumed["complete"], true);
  EXPECT_EQ(resumed["verdict"], "miscompile");
  EXPECT_LT(resumed["tokens_after"], before["tokens_after"]);
  EXPECT_GT(resumed["tokens_after"], 1);
}

TEST_P(Release, ItsCapturedCasesAreCheckedAndReduced) {
  // They name their source by its whole path, and that has moved.
  playground.shell(R"(sed -i "s|/tmp/release-[^/]*|$PWD|" captured/*/case.toml)");
  EXPECT_EQ(work("check captured/unaligned")["verdict"], "agrees");
  EXPECT_EQ(work("check captured/overrun", 1)["findings"][0]["kind"], "out-of-bounds");
  const json reduced = work("reduce captured/overrun --own-fault --no-ticket -j1");
  EXPECT_EQ(reduced["findings"][0]["kind"], "out-of-bounds");
  EXPECT_LT(reduced["tokens_after"], reduced["tokens_before"]);
}

TEST_P(Release, ItsQueueIsListedAndReportedWithItsTickets) {
  expectAnswer("queue list", "queue.json");
  const json digest = ask("queue report");
  EXPECT_EQ(digest["entries"].size(), 6);
  EXPECT_EQ(digest["counts"]["duplicate"], 1);
  EXPECT_THAT(readFile(playground / "history.queue/digest.html"),
              HasSubstr("href=\"1-square/result/ticket.md\""));
}

TEST_P(Release, ItsQueueIsWorkedOffFromWhereItsRunnerDied) {
  const std::size_t runs = ask("history")["runs"].size();
  EXPECT_EQ(work("queue run -j1", 1)["unfinished"], 0);
  EXPECT_EQ(entries().at("difference")["verdict"], "miscompile");
  EXPECT_EQ(entries().at("shift")["verdict"], "undefined");
  EXPECT_EQ(ask(fmt::format("history {}", runs))["complete"], true);
}

TEST_P(Release, ItsProgramsAreRecognisedWithoutAReduction) {
  playground.shell("sed 's/\\bout\\b/result/g' -i cases/inbox/square.cu cases/inbox/square.toml");
  ask("queue remove --state queued");
  const json id = work("queue add cases/inbox/square.toml")["added"].at(0)["id"];
  const json entry = work("queue run -j1")["entries"].at(0);
  EXPECT_EQ(entry["id"], id);
  EXPECT_THAT(entry["duplicate_because"].dump(), HasSubstr("the same program as entry 1"));
}

TEST_P(Release, ItsReproducersAreRecheckedAndRemoved) {
  work("queue run -j1 --recheck --flag=-G");
  EXPECT_EQ(entries().at("square")["recheck"], "fixed");
  EXPECT_EQ(entries().at("renamed")["recheck"], "fixed");
  EXPECT_EQ(ask("queue remove --all")["removed"].size(), 6);
  EXPECT_TRUE(fs::is_empty(playground / "history.queue"));
}

TEST_P(Release, WhatIsNotThisReleasesDatabaseIsRefusedUntouchedByEveryCommand) {
  for (const auto& [spoiling, complaint] : std::vector<std::pair<std::string, std::string>>{
           {"sqlite3 history.db 'PRAGMA user_version = 999'", "newer cureduce"},
           {"sqlite3 history.db 'PRAGMA application_id = 7'", "another program"},
           {"tail -c 9000 finished/report.html >history.db", "not a database"}}) {
    const std::string fingerprint = "find . -type f -o -type d | sort; cksum history.db";
    const std::string before = playground.shell(spoiling + "; " + fingerprint).out;
    for (const char* command :
         {"history", "history 1", "history prune --older-than 0", "reduce cases/inbox/square.toml",
          "ticket finished", "queue add cases/inbox/right.toml", "queue run", "queue run --recheck",
          "queue run --slurm", "queue list", "queue report", "queue retry", "queue remove --all"})
      EXPECT_THAT(ask(command, 2)["error"].dump(), HasSubstr(complaint)) << command;
    EXPECT_THAT(ask("doctor", 3).dump(), HasSubstr(complaint));
    EXPECT_EQ(playground.shell(fingerprint).out, before);
  }
}

TEST_P(Release, AnOutputFolderOfANewerFormatIsRefused) {
  playground.shell(R"(sed -i 's/"format": [0-9]*/"format": 999/' finished/.cureduce.json)");
  for (const char* command : {"ticket finished", "reduce cases/inbox/square.toml -o finished"})
    EXPECT_THAT(ask(command, 2)["error"].dump(), HasSubstr("newer cureduce"));
}

INSTANTIATE_TEST_SUITE_P(Each, Release, testing::Values("1.0"));

} // namespace
} // namespace cureduce
