#include "oracle/reference/checks/checks.h"

#include "oracle/reference/inlining.h"
#include "oracle/reference/observers/restrict_checker.h"

namespace cureduce::checks {

Instrumentation instrument(const Unit& unit, const Case& kernelCase) {
  Instrumenter instrumenter(unit, kernelCase);
  checkHostCalls(instrumenter, kernelCase.compile);
  for (const auto check : {startBypassedLocals, checkSanitized, checkConstants, checkUnsetScalars,
                           checkSequencing, checkAsmCarries, checkInlineAsm, checkConstVariables,
                           checkPreconditions, checkReferenceVariables, fenceLibraryCopies})
    check(instrumenter);
  RestrictPlan restricted = labelRestrictPointers(instrumenter);
  declareLifetimes(instrumenter);
  for (const UserFunction& function : instrumenter.functions())
    promoteScalars(function.ir);
  checkRestrict(instrumenter, std::move(restricted));
  for (const auto check :
       {selectAmongFloats, checkMemberBounds, checkBypasses, acceptFirstGuesses, checkPointers,
        checkAlignment, checkAliasing, checkSharedNames, checkReadOnlyParameters,
        checkInvariantLoads, markOpenFloats, markCopiedPadding, checkPurity, checkNullPointers,
        declareMemory, checkUnsetOperands, checkAttributes})
    check(instrumenter);
  const bool puns = punsPadding(instrumenter);
  Instrumentation added = std::move(instrumenter).finish();
  added.punsPadding = puns;
  return added;
}

} // namespace cureduce::checks
