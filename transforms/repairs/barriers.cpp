// Puts a barrier, or a wait for asynchronous copies, between the two accesses of a race.
#include "transforms/repairs/layout.h"
#include "transforms/repairs/race.h"
#include "transforms/repairs/sites.h"
#include "transforms/syntax/navigation.h"
#include "transforms/syntax/token_view.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace cureduce::transforms::repairs {
namespace {

using namespace clang;

/// A place for a new statement.
struct Gap {
  const Stmt* statement = nullptr;
  bool isAfter = false;
  /// "the first access", by the order of the text, which a reduction keeps.
  std::string_view access;

  std::string words() const { return fmt::format("{} {}", isAfter ? "after" : "before", access); }
  bool operator==(const Gap&) const = default;
};

bool isBlockBarrier(const Syntax& syntax, const Stmt& statement) {
  return syntax.text(syntax.tokenAfter(syntax.rangeOf(statement).begin)) == "__syncthreads";
}

bool hasBarrier(const Syntax& syntax, const Gap& gap) {
  const std::vector<const Stmt*>& block = syntax.childrenOf(*syntax.parentOf(*gap.statement));
  const std::ptrdiff_t beside =
      llvm::find(block, gap.statement) - block.begin() + (gap.isAfter ? 1 : -1);
  return beside >= 0 && beside < std::ssize(block) && isBlockBarrier(syntax, *block[beside]);
}

bool standsInLoop(const Syntax& syntax, const Stmt& statement) {
  const Stmt* parent = syntax.parentOf(statement);
  if (isa<CompoundStmt>(parent))
    parent = syntax.parentOf(*parent);
  return parent && loopBodyOf(*parent);
}

/// Each entry is the gaps of one repair. A barrier must be reached by all threads, so it is
/// likeliest in the block that has both accesses, and then directly in a loop.
std::vector<std::vector<Gap>> likelyGaps(const Race& race) {
  const Syntax& syntax = race.subject.syntax;
  const auto position = [&](const RacingAccess& access) {
    return std::pair(syntax.rangeOf(*access.outermost).begin, access.location);
  };
  const bool inOrder = position(race.earlier) <= position(race.later);
  const RacingAccess& first = inOrder ? race.earlier : race.later;
  const RacingAccess& second = inOrder ? race.later : race.earlier;
  const std::string_view firstName = race.isInOneStatement() ? "the access" : "the first access";
  const std::string_view secondName = race.isInOneStatement() ? "the access" : "the second access";

  std::vector<std::vector<Gap>> choices;
  const auto add = [&](std::vector<Gap> gaps) {
    if (llvm::none_of(gaps, [&](const Gap& gap) { return hasBarrier(syntax, gap); }) &&
        !llvm::is_contained(choices, gaps))
      choices.push_back(std::move(gaps));
  };
  const Gap between{second.outermost, false, secondName};
  const Gap behind{second.outermost, true, secondName};
  if (first.outermost != second.outermost)
    add({between});
  if (llvm::any_of(second.around, [](const Stmt* each) { return loopBodyOf(*each) != nullptr; })) {
    if (first.outermost != second.outermost || standsInLoop(syntax, *second.outermost))
      add({behind});
    if (first.outermost != second.outermost)
      add({between, behind});
  }
  for (const bool inLoop : {true, false})
    for (const RacingAccess* access : {&second, &first})
      for (const Stmt* statement : access->around)
        for (const bool isAfter : {true, false})
          if (standsInLoop(syntax, *statement) == inLoop)
            add({{statement, isAfter, access == &first ? firstName : secondName}});
  return choices;
}

Repair insertion(const Race& race, std::span<const Gap> gaps, std::string_view name,
                 std::string_view statements) {
  const Syntax& syntax = race.subject.syntax;
  Repair repair{.anchor = locationOf(race.subject, *gaps.front().statement)};
  std::vector<std::string> places;
  for (const Gap& gap : gaps) {
    (gap.isAfter ? addAfter : addBefore)(syntax, *gap.statement, statements, repair.edit);
    places.push_back(gap.words());
  }
  repair.change = fmt::format("add {} {}", name, llvm::join(places, " and "));
  return repair;
}

/// One repair for each wait that leaves some copies in flight.
Repairs tightenWaits(const Race& race) {
  static const llvm::Regex inAsm(R"(cp\.async\.wait_group +([1-9%][0-9]*))");
  const Syntax& syntax = race.subject.syntax;
  const TokenView tokens(syntax);
  Repairs found;
  const auto add = [&](Range range, const std::string& text) {
    found.push_back({"wait for all copies", race.subject.kernelCase.source.locationOf(range.begin),
                     editOf({range, join(text)})});
  };
  for (const int wait : tokens.find("__pipeline_wait_prior"))
    if (tokens[wait + 2] != "0")
      add(tokens.range(wait + 2, tokens.endOfCall(wait) - 1), "0");
  for (const Range token : syntax.tokens())
    if (inAsm.match(syntax.text(token)))
      add(token, inAsm.sub("cp.async.wait_group 0", syntax.text(token)));
  return found;
}

} // namespace

Repairs addBarriers(const Race& race) {
  // Lanes of one warp may also race only because the case launches no more than a warp.
  const bool warpFirst =
      race.finding.missing.withinWarp && race.subject.kernelCase.launch.block.volume() > 32;
  const std::vector<std::vector<Gap>> choices = likelyGaps(race);
  constexpr std::size_t likeliest = 3;
  const std::size_t split = std::min(likeliest, choices.size());
  Repairs found;
  for (const auto some : {std::span(choices).first(split), std::span(choices).subspan(split)})
    for (const bool warp : {warpFirst, !warpFirst})
      for (const std::vector<Gap>& gaps : some) {
        const std::string barrier = warp ? "__syncwarp()" : "__syncthreads()";
        found.push_back(insertion(race, gaps, "`" + barrier + "`", barrier + ";"));
      }
  return found;
}

Repairs addWaits(const Race& race) {
  const Syntax& syntax = race.subject.syntax;
  const TokenView tokens(syntax);
  const std::string wait = tokens.mentions(tokens.everything(), "__pipeline_memcpy_async")
                               ? "__pipeline_wait_prior(0);"
                               : R"(asm volatile("cp.async.wait_all;" ::: "memory");)";
  Repairs found = tightenWaits(race);
  // Other threads see a copy only if its own thread waits before the barrier.
  std::vector<Gap> gaps;
  for (const Stmt* sibling : syntax.childrenOf(*syntax.parentOf(*race.later.outermost)))
    if (isBlockBarrier(syntax, *sibling))
      gaps.push_back({sibling, false, "the barrier"});
  const Gap beforeAccess{race.later.outermost, false, "the access"};
  gaps.push_back(beforeAccess);
  std::vector<std::string> waits{wait};
  if (wait.starts_with("__pipeline"))
    waits.push_back("__pipeline_commit();\n" + wait);
  for (const std::string& statements : waits) {
    for (const Gap& gap : gaps)
      found.push_back(insertion(race, {&gap, 1}, "a wait for the copy", statements));
    found.push_back(insertion(race, {&beforeAccess, 1}, "a wait for the copy and a barrier",
                              statements + "\n__syncthreads();"));
  }
  return found;
}

} // namespace cureduce::transforms::repairs
