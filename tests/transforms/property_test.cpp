// Walks from real cases through random edits of all transforms.
#include "tests/transforms/harness.h"

#include "frontend/step_zero/step_zero.h"
#include "kernel/case_file/case_file.h"
#include "transforms/syntax/syntax.h"

namespace cureduce::transforms::test {
namespace {

/// A step takes time in proportion to the source, so a long one gets only one.
int stepsFor(const Case& kernelCase) { return kernelCase.source.text.size() > 8000 ? 1 : 4; }

struct Tally {
  int proposed = 0;
  int compiled = 0;
};

std::vector<fs::path> caseFiles() {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator("tests/data/cases"))
    if (entry.path().filename() == "case.toml")
      files.push_back(entry.path());
  std::ranges::sort(files);
  return files;
}

Case load(const fs::path& path) {
  const CaseFile file(path);
  Case loaded = stepZero(sharedFrontend(), file.sourcePath(), file.outline());
  file.readValues(loaded, sharedFrontend().parse(loaded).signature());
  return loaded;
}

struct Proposal {
  std::string_view transform;
  Edits edits;
};

/// The token pass is left out: it is not meant to know what compiles.
std::vector<Proposal> proposalsFor(const Case& kernelCase) {
  const Unit unit = sharedFrontend().parse(kernelCase);
  const Syntax syntax(unit, kernelCase.source);
  std::vector<Proposal> proposals;
  for (const Transform& transform : allTransforms())
    if (Edits edits = transform.propose({kernelCase, unit.signature(), syntax, {}, {}});
        !edits.empty() && transform.name != "remove-tokens")
      proposals.push_back({transform.name, std::move(edits)});
  return proposals;
}

/// Picks the transform first, so that those with few edits are tried as often as the others.
void walk(Case current, std::mt19937& random, Tally& tally, std::string& failures) {
  for (int steps = stepsFor(current); steps > 0; --steps) {
    const std::vector<Proposal> proposals = proposalsFor(current);
    if (proposals.empty())
      return;
    const Proposal& proposal = proposals[random() % proposals.size()];
    Case candidate = applyEdit(current, proposal.edits[random() % proposal.edits.size()]);
    ++tally.proposed;
    try {
      sharedFrontend().parse(candidate);
      ++tally.compiled;
      current = std::move(candidate);
    } catch (const Error& error) {
      failures += fmt::format("{}: {}\n", proposal.transform, error.what());
    }
  }
}

TEST(AllTransforms, NineInTenRandomEditsCompile) {
  std::mt19937 random(1);
  Tally tally;
  std::string failures;
  for (const fs::path& path : caseFiles())
    walk(load(path), random, tally, failures);
  ASSERT_GT(tally.proposed, 200);
  EXPECT_GE(tally.compiled, 0.9 * tally.proposed) << failures;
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
