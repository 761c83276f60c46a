#include "tests/helpers/playground.h"

namespace cureduce {
namespace {

using testing::HasSubstr;

class Toolkits : public testing::Test {
protected:
  /// With a pip that has only one release, whose NVRTC is the stand-in.
  Invocation run(const std::string& arguments) const {
    fs::create_directory(playground / "bin");
    writeFile(playground / "bin/python3", R"(#!/bin/bash
[ "$1" = -c ] && exit
[[ $* == *nvidia-cuda-nvrtc-cu12==12.9.* ]] || { echo "No matching distribution"; exit 1; }
while [ "$1" != --target ]; do shift; done
mkdir -p "$2/nvidia/cuda_nvrtc/lib" && cp "$STAND_IN" "$2/nvidia/cuda_nvrtc/lib/libnvrtc.so.12"
)");
    return playground.shell("chmod +x bin/python3; PATH=$PWD/bin:$PATH cureduce " + arguments);
  }

  const Playground playground;
};

TEST_F(Toolkits, AnAddedReleaseIsListedAndTriedByEachTicket) {
  EXPECT_EQ(run("toolkits --json").json()["toolkits"].size(), 1U);
  const nlohmann::json added = run("toolkits add 12.9 --json").json()["toolkits"];
  ASSERT_EQ(added.size(), 2U);
  EXPECT_THAT(added[1]["path"].get<std::string>(), HasSubstr("data/cureduce/releases/12.9/"));
  const Invocation reduced = run("reduce --json " + fs::absolute("examples/miscompile").string());
  EXPECT_EQ(reduced.json()["ticket"]["toolkits"].size(), 2U) << reduced.err;
}

TEST_F(Toolkits, AReleaseThatCannotBeHadLeavesNothing) {
  EXPECT_THAT(run("toolkits add ../12").err, HasSubstr("no release of CUDA 12 or later"));
  EXPECT_THAT(run("toolkits add 12.77").err, HasSubstr("No matching distribution"));
  EXPECT_TRUE(fs::is_empty(playground / "data/cureduce/releases"));
}

} // namespace
} // namespace cureduce
