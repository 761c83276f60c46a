// What the tests of the queue's commands share.
#pragma once

#include "tests/helpers/playground.h"

namespace cureduce {

class QueueFixture : public testing::Test {
protected:
  static constexpr const char* oneThread = "[launch]\ngrid = 1\nblock = 1\n[compile]\ncompiler = "
                                           "\"nvrtc\"\n[args]\nout = { count = 1 }\n";

  /// A case in inbox/, whose kernel has this body.
  fs::path addKernel(const std::string& name, const std::string& body) const {
    return playground.addCase(
        "inbox/" + name, fmt::format("__global__ void k(int* out) {{ {} }}\n", body), oneThread);
  }

  /// A case that NVVM gets wrong. `padding` stands before the faulty statement.
  void addBug(const std::string& name, const std::string& parameter = "a",
              const std::string& padding = "") const {
    playground.addCase("inbox/" + name,
                       fmt::format("__global__ void {0}(int {1}, int* out) {{\n  {2}\n  *out = "
                                   "max(__mul24({1}, {1}), 0);\n}}\n",
                                   name, parameter, padding),
                       fmt::format("{}{} = 577090037\n", oneThread, parameter));
  }

  /// What `cureduce queue ARGUMENTS --json` prints.
  nlohmann::json queue(const std::string& arguments, int status = 0) const {
    const Invocation invocation = playground.shell("cureduce queue " + arguments + " --json");
    EXPECT_EQ(invocation.status, status) << arguments << "\n" << invocation.err;
    return invocation.json();
  }

  /// By name.
  std::map<std::string, nlohmann::json> entries() const {
    std::map<std::string, nlohmann::json> byName;
    for (const nlohmann::json& entry : nlohmann::json(queue("list")["entries"]))
      byName[entry["name"]] = entry;
    return byName;
  }

  /// Before a command, it gives the machine the GPU of tests/helpers/stand_in_gpu.cpp.
  static std::string withGpu() {
    return fmt::format("LD_LIBRARY_PATH='{}':$LD_LIBRARY_PATH", builtFile("gpu").string());
  }

  /// A shell line that returns once the queue has an entry in this state.
  static std::string await(const std::string& state) {
    return fmt::format(
        "until cureduce queue list --json --state {} | grep -q '\"id\"'; do sleep 0.05; done",
        state);
  }

  const Playground playground;
};

} // namespace cureduce
