#include "reducer/patch/overlay.h"
#include "reducer/patch/user_files.h"

#include "tests/helpers/playground.h"

namespace cureduce {
namespace {

class UsersFile : public testing::Test {
protected:
  UsersFile() {
    fs::create_directories(path.parent_path());
    writeFile(path, "\xEF\xBB\xBF#define N 4\r\n// Caf\xE9\r\n"
                    "FN int f(int a) { return a /* why */ * N + a - N; } // end");
  }

  Range rangeOf(std::string_view text) const {
    const std::uint32_t begin = source.text.find(text);
    return {begin, static_cast<std::uint32_t>(begin + text.size())};
  }

  const Playground playground;
  const fs::path path = fs::weakly_canonical(playground / "my code/f.h");
  const Source source{"__device__ int f(int a) { return a * 4 + a - 4; }\n", {path}, {{0, 0, 3}}};
};

TEST_F(UsersFile, TakesNoEditBetweenItsMacros) {
  EXPECT_FALSE(UserFiles(source).canCarry(Edit().replace(rangeOf("+"), {"-"})));
}

TEST_F(UsersFile, GetsAPatchThatKeepsItsMacrosCommentsAndLineEnds) {
  const Source plain{"__device__ int f(int a) { return a * N + a - N; }\n", {path}, {{0, 0, 3}}};
  const UserFiles files(plain);
  const Range product = rangeOf("a * 4");
  const Edit edit = Edit().insert(0, {"int g(int);\n"}).replace(product, {"g(", product, ")"});
  writeFile(playground / "patch", files.patchTo(files.edited(std::array{&edit})));

  const Invocation git = playground.shell("cd 'my code' && git apply ../patch");
  ASSERT_EQ(git.status, 0) << git.err;
  EXPECT_EQ(readFile(path), "\xEF\xBB\xBF#define N 4\r\nint g(int);\r\n// Caf\xE9\r\n"
                            "FN int f(int a) { return g(a /* why */ * N) + a - N; } // end");
}

TEST_F(UsersFile, TakesNoEditWhereItBelongsToAnInstalledLibrary) {
  for (const char* sign : {"env/conda-meta", "prefix/lib/cmake", "my code/lib/cmake"})
    fs::create_directories(playground / sign);
  for (const auto& [name, isUsers] :
       std::map<std::string, bool>{{"my code/include/a.h", true},
                                   {"common/include/a.h", true},
                                   {"venv/lib/site-packages/torch/include/a.h", false},
                                   {"my code/build/_deps/cutlass/a.h", false},
                                   {"env/include/boost/a.h", false},
                                   {"prefix/include/a.h", false},
                                   {"system/a.h", false}}) {
    const fs::path header = playground / name;
    fs::create_directories(header.parent_path());
    writeFile(header, "int a;\n");
    const Source included{"int a;\n", {path, header}, {{0, 1, 1}}};
    EXPECT_EQ(UserFiles(included, {playground / "system"}).canCarry(Edit().replace({4, 5}, {"b"})),
              isUsers)
        << name;
  }
}

TEST(Overlay, ShowsOtherContentAndLeavesTheRealFilesAlone) {
  const Playground playground;
  for (const char* folder : {"src", "include"})
    fs::create_directory(playground / folder);
  for (const char* file : {"src/a.cu", "include/b.h", "include/c.h"})
    writeFile(playground / file, "old");
  {
    const Overlay overlay(Files{{playground / "include/b.h", "new"}});
    const fs::path folder = overlay.reach(playground / "src/a.cu").parent_path();
    EXPECT_EQ(readFile(folder / "../include/b.h"), "new");
    EXPECT_EQ(readFile(folder / "../include/c.h"), "old");
  }
  for (const char* file : {"src/a.cu", "include/b.h", "include/c.h"})
    EXPECT_EQ(readFile(playground / file), "old");
}

} // namespace
} // namespace cureduce
