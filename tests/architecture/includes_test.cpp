// Holds the includes to the one direction that docs/internals/architecture.md states.
#include "support/files.h"

#include <gmock/gmock.h>

namespace cureduce {
namespace {

using testing::IsEmpty;

/// A part may include those of earlier tiers, and none of its own tier. "." stands for the folder's
/// own files, and for the subfolders that no tier names.
using Tiers = std::vector<std::set<std::string>>;

const std::map<fs::path, Tiers> tiersByFolder{
    {"",
     {{"support"},
      {"toolkit", "output", "ptx"},
      {"kernel"},
      {"frontend"},
      {"oracle", "transforms", "db"},
      {"workers"},
      {"capture", "reducer"},
      {"cli"}}},
    {"kernel", {{"case"}, {"values", "edit"}, {"case_file"}}},
    {"oracle", {{"emulator", "nvidia"}, {"reference"}, {"trial"}, {"evidence"}, {"."}, {"goals"}}},
    {"transforms",
     {{"."},
      {"syntax"},
      {"rewrite"},
      {"general", "guided", "cxx", "cuda", "repairs", "launch", "twins", "ptx"},
      {"table"}}},
    {"reducer",
     {{"pages", "patch", "result", "search"}, {"explain"}, {"cure", "ticket"}, {"run"}, {"queue"}}},
    {"capture", {{"inject"}, {"."}}},
};

struct Part {
  std::string name;
  std::size_t tier = 0;
};

Part partNamed(const Tiers& tiers, const std::string& name) {
  for (const std::string& known : {name, std::string(".")})
    for (std::size_t tier = 0; tier < tiers.size(); ++tier)
      if (tiers[tier].contains(known))
        return {known, tier};
  return {name, tiers.size()};
}

bool mayInclude(const fs::path& file, const fs::path& header) {
  fs::path folder;
  for (auto own = file.begin(), other = header.begin(); tiersByFolder.contains(folder);
       folder /= *own++, ++other) {
    const Part from = partNamed(tiersByFolder.at(folder), *own);
    const Part to = partNamed(tiersByFolder.at(folder), *other);
    if (from.name != to.name)
      return to.tier < from.tier;
  }
  return true;
}

struct Inclusion {
  fs::path file;
  fs::path header;
};

void addInclusions(const fs::path& file, std::vector<Inclusion>& inclusions) {
  constexpr std::string_view directive = "#include ";
  std::istringstream lines(readFile(file));
  for (std::string line; std::getline(lines, line);)
    if (line.starts_with(directive)) {
      const std::string name = line.substr(directive.size() + 1);
      inclusions.push_back({file, name.substr(0, name.find_first_of("\">"))});
    }
}

/// Those of all the product's files for which `isChosen` holds, each as "file -> header".
std::vector<std::string> inclusionsWhere(const std::function<bool(const Inclusion&)>& isChosen) {
  std::vector<Inclusion> inclusions;
  for (const std::set<std::string>& tier : tiersByFolder.at(""))
    for (const std::string& folder : tier)
      for (const fs::path& file : fs::recursive_directory_iterator(folder))
        if (file.extension() == ".cpp" || file.extension() == ".h")
          addInclusions(file, inclusions);
  std::vector<std::string> chosen;
  for (const Inclusion& inclusion : inclusions)
    if (isChosen(inclusion))
      chosen.push_back(inclusion.file.string() + " -> " + inclusion.header.string());
  return chosen;
}

bool isOwn(const fs::path& header) { return fs::is_regular_file(header); }
bool isIn(const fs::path& path, std::string_view folder) {
  return path.string().starts_with(folder);
}

TEST(Includes, MayPointDownButNeitherUpNorSideways) {
  EXPECT_TRUE(mayInclude("reducer/queue/a.cpp", "reducer/ticket/b.h"));
  EXPECT_FALSE(mayInclude("reducer/ticket/a.cpp", "reducer/run/b.h"));
  EXPECT_FALSE(mayInclude("oracle/emulator/a.cpp", "oracle/b.h"));
  EXPECT_FALSE(mayInclude("db/a.cpp", "oracle/b.h"));
  EXPECT_FALSE(mayInclude("transforms/cuda/a.cpp", "transforms/cxx/b.h"));
  EXPECT_FALSE(mayInclude("cli/a.cpp", "tests/b.h"));
}

TEST(Includes, AllPointOneWay) {
  ASSERT_GT(inclusionsWhere([](const Inclusion& each) { return isOwn(each.header); }).size(), 500);
  EXPECT_THAT(inclusionsWhere([](const Inclusion& each) {
                return isOwn(each.header) && !mayInclude(each.file, each.header);
              }),
              IsEmpty());
}

TEST(Includes, KeepClangToTheFoldersThatParse) {
  EXPECT_THAT(inclusionsWhere([](const Inclusion& each) {
                return isIn(each.header, "clang/") && !isIn(each.file, "frontend/") &&
                       !isIn(each.file, "oracle/reference/") && !isIn(each.file, "transforms/");
              }),
              IsEmpty());
}

} // namespace
} // namespace cureduce
