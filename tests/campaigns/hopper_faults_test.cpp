// Faults planted in a warp-specialised product of matrices.

#include "oracle/explanation.h"
#include "tests/campaigns/shared_workers.h"

#include <toml++/toml.h>

namespace cureduce {
namespace {

bool names(const Finding& finding, std::uint32_t line) {
  return finding.location.line == line ||
         llvm::any_of(finding.callers, [&](Location caller) { return caller.line == line; }) ||
         llvm::any_of(finding.related,
                      [&](const Related& other) { return other.location.line == line; });
}

TEST(HopperProduct, IsWellDefinedAndEachPlantedFaultIsFoundAtItsLine) {
  const LoadedCase loaded = loadOnEmulator("examples/hopper");
  ASSERT_EQ(assess(loaded.context, loaded.kernelCase).verdict, Verdict::Agrees);
  const std::string original = readFile("examples/hopper/kernel.cu");
  const toml::table faults = toml::parse(readFile("tests/data/hopper_faults.toml"));
  ASSERT_EQ(faults.size(), 30);
  for (const auto& [name, node] : faults) {
    SCOPED_TRACE(name.str());
    const auto field = [&](const char* key) {
      return *(*node.as_table())[key].value<std::string>();
    };
    const TemporaryFolder folder;
    writeFile(folder.path() / "case.toml", readFile("examples/hopper/case.toml"));
    writeFile(folder.path() / "kernel.cu",
              std::string(original).replace(original.find(field("from")), field("from").size(),
                                            field("to")));
    const Case planted = loadOnEmulator(folder.path()).kernelCase;
    const Trial trial(loaded.context.tools, planted, loaded.context.maxSteps);
    const std::uint32_t line =
        1 + llvm::StringRef(planted.source.text).split(field("at")).first.count('\n');
    std::string all;
    bool isFound = false;
    for (const Finding& finding : trial.reference().findings) {
      all += explain(finding, planted, Lines::Users);
      isFound |= nameOf(finding.kind) == field("kind") && names(finding, line);
    }
    EXPECT_TRUE(isFound) << all;
  }
}

} // namespace
} // namespace cureduce
