#include "oracle/evidence/findings.h"

#include <llvm/Support/Regex.h>

namespace cureduce {

std::vector<FindingSite> sitesOf(const std::vector<Finding>& findings, const Source& source) {
  std::vector<FindingSite> sites;
  for (const Finding& finding : findings) {
    sites.push_back({finding.kind, {source.placeOf(finding.location)}});
    if (finding.kind == FindingKind::Race && !finding.related.empty())
      sites.back().places.insert(source.placeOf(finding.related.front().location));
  }
  return sites;
}

FindingCause causeOf(const Finding& finding) {
  static const llvm::Regex number("(^|[^A-Za-z_0-9])[0-9][0-9a-fx.]*");
  // A reduction may turn a member of a parameter into a parameter.
  static const llvm::Regex owner("`[A-Za-z_0-9]+[.]");
  std::string cause = finding.cause.empty() ? finding.message : finding.cause;
  while (owner.match(cause))
    cause = owner.sub("`", cause);
  while (number.match(cause))
    cause = number.sub(R"(\1)", cause);
  return {cause, finding.missing.kind};
}

std::vector<Finding> newFindings(std::vector<Finding> found, const Source& source,
                                 const std::vector<FindingSite>& known, Match match) {
  std::erase_if(found, [&](const Finding& finding) {
    return match == Match::ByKind ? std::ranges::count(known, finding.kind, &FindingSite::kind) != 0
                                  : std::ranges::count(known, sitesOf({finding}, source)[0]) != 0;
  });
  return found;
}

bool isAllowed(const Finding& finding, const Oracle& oracle) {
  return std::ranges::count(oracle.allow, finding.kind) != 0;
}

const Finding* firstNotAllowed(const std::vector<Finding>& findings, const Oracle& oracle) {
  const auto first = std::ranges::find_if_not(
      findings, [&](const Finding& finding) { return isAllowed(finding, oracle); });
  return first == findings.end() ? nullptr : &*first;
}

std::set<std::string> suspiciousWarnings(const std::vector<Warning>& clangWarnings,
                                         std::string_view nvidiaLog) {
  static const llvm::Regex suspicious("shift-(count|neg|sign)|overflow|conversion|uninitialized|"
                                      "unset|unsequenced|return-type|zero|bounds|null|"
                                      "aligned|movable-asm|missing-declarations");
  std::set<std::string> names;
  for (const Warning& warning : clangWarnings)
    if (suspicious.match(warning.name))
      names.insert(warning.name);
  // Overflow, negative and excessive shift counts, and a constant out of its type's range.
  for (const char* number : {"#61-D", "#62-D", "#63-D", "#173-D"})
    if (nvidiaLog.find(number) != std::string_view::npos)
      names.insert(number);
  return names;
}

} // namespace cureduce
