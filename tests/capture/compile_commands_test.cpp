#include "capture/compile_commands.h"

#include "support/error.h"

namespace cureduce::capture {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class CompileCommands : public testing::Test {
protected:
  CompileCommands() {
    fs::create_directories(root / "src");
    fs::create_directories(root / "build");
    writeFile(source, "");
  }

  void list(const std::string& how) const {
    writeFile(database, fmt::format(R"([{{"directory": "{}", "file": "../src/a.cu", {}}}])",
                                    database.parent_path().string(), how));
  }

  const TemporaryFolder folder;
  const fs::path root = fs::canonical(folder.path());
  const fs::path source = root / "src/a.cu";
  const fs::path database = root / "build/compile_commands.json";
};

TEST_F(CompileCommands, GiveTheFlagsOfACommandAsCMakeWritesIt) {
  writeFile(root / "build/includes.rsp", "-I\"../my include\"\n");
  list(R"("command": "ccache /usr/bin/nvcc -forward-unknown-to-host-compiler -DN=4 )"
       R"(--options-file includes.rsp -O3 \"--generate-code=arch=compute_80,code=[sm_80]\" )"
       R"(-MD -MT a.o -MF a.o.d -x cu -c ../src/a.cu -o a.o")");
  EXPECT_THAT(flagsFrom(database, source),
              ElementsAre("-DN=4", "-I" + (root / "my include").string(), "-O3", "-arch=sm_80"));
}

TEST_F(CompileCommands, GiveTheFlagsOfAListOfArguments) {
  list(R"("arguments": ["nvcc", "--use_fast_math", "-c", "../src/a.cu"])");
  EXPECT_THAT(flagsFrom(root / "build", source), ElementsAre("--use_fast_math"));
}

TEST_F(CompileCommands, AreFoundAboveTheSourceWhereTheyListIt) {
  writeFile(root / "src/compile_commands.json", "[]");
  EXPECT_EQ(findCompileCommands(source), std::nullopt);
  list(R"("command": "nvcc")");
  EXPECT_EQ(findCompileCommands(source), database);
}

TEST_F(CompileCommands, NameWhatIsWrongWithThem) {
  const auto read = [&] { flagsFrom(database, source); };
  writeFile(database, "[{");
  EXPECT_THAT(read, ThrowsMessage<Error>(HasSubstr("is no compilation database")));
  writeFile(database, "[]");
  EXPECT_THAT(read, ThrowsMessage<Error>(HasSubstr("does not list")));
  list(R"("command": "nvcc --fast")");
  EXPECT_THAT(read,
              ThrowsMessage<Error>(HasSubstr("compile_commands.json: unknown compiler flag")));
}

} // namespace
} // namespace cureduce::capture
