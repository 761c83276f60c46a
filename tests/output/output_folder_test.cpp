#include "output/output_folder.h"
#include "support/error.h"

namespace cureduce {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class Output : public testing::Test {
protected:
  const TemporaryFolder parent;
  const fs::path path = parent.path() / "out";
};

TEST_F(Output, ReplacesItsOwnFilesKeepsTheUsersAndLeavesNothingBeside) {
  {
    OutputFolder folder(path / "", "case");
    folder.publish({{"kernel.cu", "long"}, {"in.bin", "data"}});
    writeFile(path / "notes.txt", "mine");
    folder.publish({{"kernel.cu", "short"}});
  }
  EXPECT_EQ(readFile(path / "kernel.cu"), "short");
  EXPECT_EQ(readFile(path / "notes.txt"), "mine");
  EXPECT_FALSE(fs::exists(path / "in.bin"));
  EXPECT_EQ(std::distance(fs::directory_iterator(parent.path()), {}), 1);
}

TEST_F(Output, IsReusedOnlyForTheSameCase) {
  OutputFolder(path, "case").publish({{"kernel.cu", "text"}});
  EXPECT_NO_THROW(OutputFolder(path, "case"));
  EXPECT_THAT([&] { OutputFolder(path, "other"); },
              ThrowsMessage<Error>(HasSubstr("another case")));
}

TEST_F(Output, IsRefusedOnceTheUserHasEditedAFile) {
  OutputFolder(path, "case").publish({{"kernel.cu", "text"}});
  writeFile(path / "kernel.cu", "edited");
  EXPECT_THAT([&] { OutputFolder(path, "case"); }, ThrowsMessage<Error>(HasSubstr("was changed")));
}

TEST_F(Output, IsRefusedWhereAFileHasItsName) {
  writeFile(path, "mine");
  EXPECT_THAT([&] { OutputFolder(path, "case"); }, ThrowsMessage<Error>(HasSubstr("other work")));
}

TEST_F(Output, HasOneWriterAtATime) {
  OutputFolder first(path, "case");
  const auto isRefused = ThrowsMessage<Error>(HasSubstr("another cureduce"));
  EXPECT_THAT([&] { OutputFolder(path, "case"); }, isRefused);
  first.publish({{"kernel.cu", "text"}});
  fs::create_directory_symlink(path, parent.path() / "alias");
  EXPECT_THAT([&] { OutputFolder(parent.path() / "alias", "case"); }, isRefused);
}

TEST_F(Output, RemembersAnAnonymisedTicketThatOnlyItsTextTellsOf) {
  OutputFolder(path, "case")
      .publish(
          {{"ticket.md", "# Bug\nReduced, anonymised and judged again with cureduce 1.0.0.\n"}});
  OutputFolder(path, "case").publish({{"kernel.cu", "text"}});
  EXPECT_TRUE(OutputFolder(path, "case").isAnonymized());
}

} // namespace
} // namespace cureduce
