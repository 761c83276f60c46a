// Walks from real cases through random edits of all transforms.
#include "tests/transforms/harness.h"

#include "frontend/step_zero/step_zero.h"
#include "kernel/case_file/case_file.h"
#include "kernel/values/binding.h"
#include "oracle/reference/observe/observe.h"
#include "oracle/reference/reference.h"
#include "transforms/syntax/syntax.h"

namespace cureduce::transforms::test {
namespace {

/// A step takes time in proportion to the source, so a long one gets only one.
int stepsFor(const Case& kernelCase) { return kernelCase.source.text.size() > 8000 ? 1 : 4; }

struct Tally {
  int proposed = 0;
  int compiled = 0;
  std::string failures;
};

using Tallies = std::map<std::string_view, Tally>;

std::vector<fs::path> caseFiles() {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator("tests/data/cases"))
    if (entry.path().filename() == "case.toml")
      files.push_back(entry.path());
  std::ranges::sort(files);
  return files;
}

/// With what the reference finds and observes, as if the first byte of its last buffer were wrong.
Example load(const fs::path& path) {
  constexpr std::uint64_t maxSteps = 2'000'000;
  const CaseFile file(path);
  Example example("");
  Case& loaded = example.kernelCase;
  loaded = stepZero(sharedFrontend(), file.sourcePath(), file.outline());
  const Unit unit = sharedFrontend().parse(loaded);
  file.readValues(loaded, unit.signature());
  const Inputs inputs = cureduce::bind(loaded, unit.signature());
  if (readFile(path.parent_path() / "expect.toml").find("\"undefined\"") != std::string::npos)
    example.findings =
        Reference(sharedFrontend(), loaded).run(inputs, {.maxSteps = maxSteps}).findings;
  else if (!inputs.buffers.empty())
    example.observations = observe(sharedFrontend(), loaded, unit,
                                   WrongElement{inputs.buffers.back().name, 0, 1}, maxSteps);
  return example;
}

struct Proposal {
  std::string_view transform;
  Edits edits;
};

/// The token pass is left out: it is not meant to know what compiles.
std::vector<Proposal> proposalsFor(const Example& example) {
  const Unit unit = sharedFrontend().parse(example.kernelCase);
  const Syntax syntax(unit, example.kernelCase.source);
  const Subject subject{
      {example.kernelCase, unit.signature(), example.observations}, syntax, example.findings};
  std::vector<Proposal> proposals;
  for (const Transform& transform : allTransforms())
    if (Edits edits = transform.propose(subject);
        !edits.empty() && transform.name != "remove-tokens")
      proposals.push_back({transform.name, std::move(edits)});
  return proposals;
}

/// Takes the transform that was tried least, so that the rare ones are tried wherever they apply.
void walk(Example current, std::mt19937& random, Tallies& tallies) {
  for (int steps = stepsFor(current.kernelCase); steps > 0; --steps) {
    const std::vector<Proposal> proposals = proposalsFor(current);
    if (proposals.empty())
      return;
    const Proposal& proposal = *std::ranges::min_element(
        proposals, {}, [&](const Proposal& each) { return tallies[each.transform].proposed; });
    Case candidate =
        applyEdit(current.kernelCase, proposal.edits[random() % proposal.edits.size()]);
    Tally& tally = tallies[proposal.transform];
    ++tally.proposed;
    try {
      sharedFrontend().parse(candidate);
      ++tally.compiled;
      current.kernelCase = std::move(candidate);
      // They point into the old source.
      current.observations = {};
      current.findings.clear();
    } catch (const Error& error) {
      tally.failures += fmt::format("{}\n", error.what());
    }
  }
}

TEST(AllTransforms, NineInTenRandomEditsCompileAndHalfForEachTransform) {
  std::mt19937 random(1);
  Tallies tallies;
  for (const fs::path& path : caseFiles())
    walk(load(path), random, tallies);
  Tally all;
  for (const auto& [name, tally] : tallies) {
    EXPECT_GE(2 * tally.compiled, tally.proposed) << name << ": " << tally.failures;
    all.proposed += tally.proposed;
    all.compiled += tally.compiled;
    all.failures += tally.failures;
  }
  ASSERT_GT(all.proposed, 200);
  EXPECT_GE(all.compiled, 0.9 * all.proposed) << all.failures;
}

TEST(AllTransforms, HaveNamesOfTheirOwnThatTheDocsList) {
  const std::string docs = readFile("docs/internals/transforms.md");
  std::set<std::string_view> names;
  for (const Transform& transform : allTransforms()) {
    EXPECT_TRUE(names.insert(transform.name).second) << transform.name;
    EXPECT_NE(docs.find(fmt::format("`{}`", transform.name)), std::string::npos) << transform.name;
  }
}

} // namespace
} // namespace cureduce::transforms::test
