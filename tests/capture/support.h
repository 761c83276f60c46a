// Captures the stand-in program, as a user would capture theirs.
#pragma once

#include "tests/helpers/playground.h"

namespace cureduce {

class CaptureTest : public testing::Test {
protected:
  /// `steps` are those of tests/helpers/stand_in_cuda/program.cpp. The case goes to `case`.
  Invocation capture(const std::string& options, const std::string& steps,
                     const std::string& variables = "") const {
    return playground.shell(
        fmt::format("{} cureduce capture --json --source '{}' -o case {} -- stand_in_program {}",
                    variables, kernels.string(), options, steps));
  }

  /// The case file of the first launch, which must replay to the program's own result.
  std::string caseOf(const std::string& step) const {
    const Invocation invocation = capture("--launch 1", "start " + step);
    EXPECT_EQ(invocation.status, 0) << invocation.err;
    EXPECT_EQ(invocation.json()["replays"], true) << invocation.err;
    return invocation.status == 0 ? readFile(playground / "case/case.toml") : "";
  }

  std::string verdict() const {
    return playground.shell("cureduce check --json case").json().value("verdict", "");
  }

  void expectRefusal(const Invocation& invocation, int status, const std::string& message) const {
    EXPECT_EQ(invocation.status, status);
    EXPECT_THAT(invocation.err, testing::HasSubstr(message));
    EXPECT_THAT(playground.shell("ls -A").out, testing::Not(testing::HasSubstr("case")));
  }

  const fs::path kernels = fs::absolute("tests/helpers/stand_in_cuda/kernels.cu");
  const Playground playground;
};

} // namespace cureduce
