#include "support/version.h"
#include "tests/helpers/playground.h"

namespace cureduce {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Usage : public testing::Test {
protected:
  Invocation cureduce(const std::string& words) const {
    return playground.shell("cureduce " + words);
  }

  const Playground playground;
};

TEST_F(Usage, AMistakeIsNamedWithWhatWasProbablyMeant) {
  const std::map<std::string, std::string> messages{
      {"redcue x", "there is no command 'redcue'; did you mean 'reduce'?"},
      {"queue lst", "there is no command 'lst'; did you mean 'list'?"},
      {"frobnicate", "there is no command 'frobnicate'; see `cureduce --help`"},
      {"check --jsno", "`cureduce check` has no option --jsno; did you mean '--json'?"},
      {"queue run --timelimit=5m", "has no option --timelimit; did you mean '--time-limit'?"},
      {"init k.cu -Iinclude", "a compiler's flag is passed as --flag=-Iinclude"},
      {"check k.cuh", "k.cuh is a source; `cureduce init` writes a case file for it"},
      {"--db x check y", "a command's options come after it"},
      {"check a b", "'b' is one argument too many, unless it is part of a command after --"},
      {"reduce script.py", "script.py is no case file; a program's command goes after --"},
      {"check /bin/true", "/bin/true is no case file"},
      {"history prune", "--older-than is required; see `cureduce history prune --help`"},
      {"history x", "RUN takes a whole number, not 'x'"},
      {"completion tcsh", "tcsh not in {bash,fish,zsh}"}};
  for (const auto& [words, message] : messages) {
    const Invocation refused = cureduce(words);
    EXPECT_EQ(refused.status, 2) << words;
    EXPECT_EQ(refused.out, "") << words;
    EXPECT_THAT(refused.err, HasSubstr(message));
  }
}

TEST_F(Usage, AMistakeIsJsonTooWhereThatWasAskedFor) {
  EXPECT_EQ(cureduce("check x --device cpu --json").json()["exit_status"], 2);
  EXPECT_EQ(cureduce("capture --launch 0 -- program --json").out, "");
}

TEST_F(Usage, NoWordsGiveTheHelpAsAnError) {
  const Invocation bare = cureduce("");
  EXPECT_EQ(bare.status, 2);
  EXPECT_EQ(bare.err, cureduce("--help").out);
  EXPECT_THAT(bare.err, AllOf(HasSubstr("Commands:"), HasSubstr("Exit status:")));
}

TEST_F(Usage, HelpShowsWhatIsRequiredAndOnlyWhatApplies) {
  EXPECT_THAT(cureduce("run --help").out,
              AllOf(HasSubstr("cureduce run [OPTIONS] --on reference|emulator|gpu -o DIR CASE"),
                    HasSubstr("--arch")));
  EXPECT_THAT(cureduce("help queue list").out,
              AllOf(HasSubstr("--state"), Not(HasSubstr("--arch"))));
  EXPECT_EQ(cureduce("queue list --arch sm_80").status, 0);
}

TEST_F(Usage, HelpFitsATerminal) {
  for (const char* command : {"", "reduce", "run", "capture", "queue run"})
    EXPECT_EQ(cureduce(fmt::format("{} --help | awk 'length > 80'", command)).out, "");
}

TEST_F(Usage, TheVersionIsOneLine) {
  EXPECT_EQ(cureduce("--version").out, fmt::format("cureduce {}\n", releaseVersion));
}

TEST_F(Usage, OutputThatCannotBeWrittenIsAnError) {
  for (const char* words : {"history >/dev/full", "manual >/dev/full"}) {
    const Invocation lost = cureduce(words);
    EXPECT_EQ(lost.status, 3) << words;
    EXPECT_EQ(lost.err, "cureduce: cannot write to standard output\n");
  }
}

} // namespace
} // namespace cureduce
