// Types at real shells, which have the scripts that the build wrote.

#include "support/shell.h"
#include "tests/helpers/playground.h"

namespace cureduce {
namespace {

/// What is typed after `cureduce`, and what the line is after the tabs.
const std::vector<std::pair<std::string, std::string>> lines{
    {"red\t", "reduce"},
    {"queue rep\t--si\t", "queue report --since"},
    {"history pr\t--old\t", "history prune --older-than"},
    {"history 3 --cand\t", "history 3 --candidates"},
    {"check --dev\tem\t", "check --device emulator"},
    {"check --json --device=g\t", "check --json --device gpu"},
    {"run --on ref\t", "run --on reference"},
    {"queue run --rec\t", "queue run --recheck"},
    {"queue list 3 --db x --st\tfa\t", "queue list 3 --db x --state failed"},
    {"capture --launch f\t", "capture --launch first-wrong"},
    {"completion z\t", "completion zsh"},
    {"init bl\t", "init blur kernel.cu"},
    {"check --compile-commands bl\t", "check --compile-commands blur kernel.cu"},
    {"reduce -o out\t", "reduce -o output"},
    {"check --arch bl\t", "check --arch bl"},
    {"queue ta\t", "queue ta"}};

class Completion : public testing::Test {
protected:
  Completion() {
    fs::create_directory(playground / "output");
    for (const char* file : {"blur kernel.cu", "outline.txt"})
      writeFile(playground / file, "");
  }

  /// `cureduce` is a function there, which records its arguments.
  void expectCompletions(const std::string& shell, const std::string& setup) const {
    std::string keys = setup + "\ncureduce() { echo \"$*\" >>seen; }\n";
    std::string expected;
    for (const auto& [typed, completed] : lines) {
      keys += "cureduce " + typed + "\n";
      expected += completed + "\n";
    }
    writeFile(playground / "keys", keys + "exit\n");
    const Invocation terminal =
        playground.shell(fmt::format("HOME=$PWD TERM=xterm INPUTRC=/dev/null timeout 120 script "
                                     "-qc '{}' /dev/null <keys >screen;"
                                     "tr = ' ' <seen | sed 's,[ /]$,,'",
                                     shell));
    EXPECT_EQ(terminal.out, expected) << readFile(playground / "screen");
  }

  static std::string built(const std::string& file) {
    return shellLine({builtFile("share/" + file)});
  }

  const Playground playground;
};

TEST_F(Completion, WorksInBash) {
  expectCompletions("bash --norc -i", ". " + built("bash-completion/completions/cureduce"));
}

TEST_F(Completion, WorksInZshFromItsSearchPath) {
  expectCompletions("zsh -f -i", fmt::format("fpath+=({}); autoload compinit; compinit -u -D",
                                             built("zsh/site-functions")));
}

TEST_F(Completion, WorksInZshWhenSourced) {
  expectCompletions("zsh -f -i", "autoload compinit; compinit -u -D; . " +
                                     built("zsh/site-functions/_cureduce"));
}

TEST_F(Completion, WorksInFish) {
  const auto offersFor = [&](const std::string& typed) {
    const std::string commands =
        fmt::format("source {}; complete -C 'cureduce {}'",
                    built("fish/vendor_completions.d/cureduce.fish"), typed);
    const Invocation fish =
        playground.shell("HOME=$PWD fish --no-config -c " + shellLine({commands}) + " | cut -f1");
    return fish.out + fish.err;
  };
  EXPECT_EQ(offersFor("red"), "reduce\n");
  EXPECT_EQ(offersFor("queue run --rech"), "--recheck\n");
  EXPECT_EQ(offersFor("run --on "), "emulator\ngpu\nreference\n");
  EXPECT_EQ(offersFor("check --device=g"), "--device=gpu\n");
  EXPECT_THAT(offersFor(""), testing::HasSubstr("\nhistory\n"));
  EXPECT_EQ(offersFor("init bl"), "blur kernel.cu\n");
  EXPECT_EQ(offersFor("reduce -o out"), "output/\n");
}

} // namespace
} // namespace cureduce
