// A case with fewer settings: compiler flags, named outputs, and values for globals.
#include "transforms/transform.h"

namespace cureduce::transforms::launch {

Edits dropFlag(const CaseSubject& subject) {
  Edits edits;
  for (const std::string& flag : subject.kernelCase.compile.flags)
    edits.push_back({.droppedFlags = {flag}});
  return edits;
}

Edits dropOutputs(const CaseSubject& subject) {
  if (subject.kernelCase.oracle.outputs.empty())
    return {};
  return {{.outputs = std::vector<std::string>()}};
}

Edits dropGlobalValue(const CaseSubject& subject) {
  Edits edits;
  for (const Variable& global : subject.signature.globals)
    if (subject.kernelCase.globals.contains(global.name))
      edits.push_back({.globals = {{global.name, std::nullopt}}});
  return edits;
}

} // namespace cureduce::transforms::launch
