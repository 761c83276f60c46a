#include "transforms/repairs/repairs.h"

#include "transforms/repairs/sites.h"
#include "transforms/rewrite/edits.h"

namespace cureduce::transforms::repairs {

Repairs repairsOf(const Subject& subject, const Finding& finding) {
  static const std::map<FindingKind, decltype(&repairRace)> byKind{
      {FindingKind::Restrict, repairRestrict},
      {FindingKind::Uninitialized, repairUninitialized},
      {FindingKind::Race, repairRace},
      {FindingKind::InlineAsm, repairAsm}};
  const auto known = byKind.find(finding.kind);
  Repairs found = known == byKind.end() ? Repairs() : known->second(subject, finding);
  std::erase_if(found, [](const Repair& repair) { return repair.edit.replacements.empty(); });
  return found;
}

Edits repairAll(const Subject& subject, FindingKind kind) {
  Edits edits;
  for (const Finding& finding : findingsOf(subject, {kind}))
    for (Repair& repair : repairsOf(subject, finding))
      addOnce(edits, std::move(repair.edit));
  return edits;
}

} // namespace cureduce::transforms::repairs
