#include "support/command.h"
#include "toolkit/toolkit.h"

namespace cureduce {
namespace {

TEST(NvidiasHeaders, AgreeWithWhatIsDeclaredHere) {
  const Toolkit toolkit = findToolkit();
  const std::string cupti = toolkit.root + "/extras/CUPTI/include";
  if (!fs::exists(toolkit.includeFolder() + "/cupti.h") && !fs::exists(cupti))
    GTEST_SKIP() << "the toolkit has no CUPTI";
  const CommandResult result =
      runCommand({"g++", "-std=c++20", "-fsyntax-only", "-I.", "-I" + toolkit.includeFolder(),
                  "-I" + cupti, "tests/data/nvidia_declarations.cpp"},
                 fs::current_path());
  EXPECT_EQ(result.status, 0) << result.output;
}

} // namespace
} // namespace cureduce
