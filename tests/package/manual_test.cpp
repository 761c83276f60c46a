#include "support/shell.h"
#include "tests/helpers/playground.h"

namespace cureduce {
namespace {

using testing::HasSubstr;

Invocation rendered() {
  return Playground().shell("LC_ALL=C.UTF-8 MANWIDTH=100 man --warnings=w -l " +
                            shellLine({builtFile("share/man/man1/cureduce.1")}));
}

TEST(ManualPage, RendersWithoutWarnings) {
  const Invocation page = rendered();
  EXPECT_EQ(page.status, 0);
  EXPECT_EQ(page.err, "");
  EXPECT_THAT(page.out, HasSubstr("EXIT STATUS"));
}

TEST(ManualPage, HasEachOptionThatHelpHas) {
  const std::string page = rendered().out;
  for (const std::string command : {"reduce", "capture", "queue run", "history prune"}) {
    EXPECT_THAT(page, HasSubstr("cureduce " + command + " [OPTIONS]"));
    const Invocation flags =
        Playground().shell(fmt::format("cureduce {} --help | grep -o -e '--[a-z-]\\+'", command));
    ASSERT_EQ(flags.status, 0);
    for (const llvm::StringRef flag : llvm::split(flags.out, '\n'))
      EXPECT_THAT(page, HasSubstr(flag.str()));
  }
}

} // namespace
} // namespace cureduce
