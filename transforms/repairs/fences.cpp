// Mends data that is handed over through a flag: adds a fence, or widens a scope.
#include "transforms/repairs/layout.h"
#include "transforms/repairs/race.h"
#include "transforms/repairs/sites.h"

#include <llvm/Support/Regex.h>

namespace cureduce::transforms::repairs {
namespace {

using namespace clang;

/// The same token with the scope of the device; nothing where it names no narrower scope.
std::optional<std::string> widened(StringRef token) {
  static const std::pair<llvm::Regex, StringRef> spellings[] = {
      {llvm::Regex("^(__threadfence|atomic[A-Za-z]+)_block$"), R"(\1)"},
      {llvm::Regex("^thread_scope_(block|thread)$"), "thread_scope_device"},
      {llvm::Regex("^__NV_THREAD_SCOPE_(BLOCK|THREAD)$"), "__NV_THREAD_SCOPE_DEVICE"},
      {llvm::Regex(R"(membar\.cta)"), "membar.gl"},
      {llvm::Regex(R"(([^a-z.](fence|atom|red|ld|st)(\.[a-z_]+)*)\.cta)"), R"(\1.gpu)"}};
  std::string text = token.str();
  for (const auto& [narrow, wide] : spellings)
    while (narrow.match(text))
      text = narrow.sub(wide, text);
  return text == token ? std::nullopt : std::optional(text);
}

} // namespace

Repairs addFences(const Race& race) {
  if (race.isInOneStatement())
    return {};
  constexpr std::string_view fence = "__threadfence();";
  const Syntax& syntax = race.subject.syntax;
  const MissingOrder& missing = race.finding.missing;
  const Stmt* flag = missing.kind == MissingOrder::Kind::Release && missing.location.line != 0
                         ? statementAt(race.subject, missing.location)
                         : nullptr;

  // A fence right after the data serves any flag, also one that another thread of the block sets.
  Repairs releases{{"add `__threadfence()` between the data and the flag", race.earlier.location}};
  addAfter(syntax, *race.earlier.around.front(), fence, releases.front().edit);
  if (flag) {
    Repair& beforeFlag = *releases.insert(releases.begin(), {releases[0].change, missing.location});
    addBefore(syntax, *flag, fence, beforeFlag.edit);
  }
  Repair acquire{"add `__threadfence()` between the flag and the data", race.later.location};
  addBefore(syntax, *race.later.around.front(), fence, acquire.edit);

  Repairs found = releases;
  found.insert(missing.kind == MissingOrder::Kind::Acquire ? found.begin() : found.end(), acquire);
  for (Repair& both : releases) {
    both.change = "add `__threadfence()` on both sides of the flag";
    llvm::append_range(both.edit.replacements, acquire.edit.replacements);
    found.push_back(std::move(both));
  }
  return found;
}

Repairs widenScopes(const Race& race) {
  const Syntax& syntax = race.subject.syntax;
  const Source& source = race.subject.kernelCase.source;
  const std::string change = "widen the scope to the device";
  const std::array lines{race.finding.missing.location.line, race.earlier.location.line,
                         race.later.location.line};
  // Both sides may be too narrow, so those that the finding names are also widened together.
  Repair named{change};
  Repair all{change};
  Repairs each;
  for (const Range token : syntax.tokens())
    if (const std::optional<std::string> wide = widened(syntax.text(token))) {
      const Location location = source.locationOf(token.begin);
      each.push_back({change, location, editOf({token, join(*wide)})});
      for (Repair* joint : {&named, &all})
        if (joint == &all || llvm::is_contained(lines, location.line)) {
          joint->edit.replace(token, join(*wide));
          joint->anchor = location;
        }
    }
  constexpr std::size_t mostSingles = 4;
  Repairs found{named};
  llvm::append_range(found, std::span(each).first(std::min(mostSingles, each.size())));
  found.push_back(all);
  return found;
}

} // namespace cureduce::transforms::repairs
