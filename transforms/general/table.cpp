#include "transforms/families.h"
#include "transforms/general/proposals.h"

namespace cureduce::transforms {

std::vector<Transform> generalTransforms() {
  using namespace general;
  return {
      {"remove-unused", Phase::Coarse, removeUnused},
      {"remove-statement", Phase::Coarse, removeStatements},
      {"remove-declaration", Phase::Coarse, removeEachDeclaration},
      {"remove-parameter", Phase::Coarse, removeParameters},
      {"unwrap-statement", Phase::Coarse, unwrapStatements},
      // These nearly always succeed. Done early, they spare the search from trying finer edits
      // twice.
      {"drop-parentheses", Phase::Coarse, dropParentheses},
      {"drop-idle-casts", Phase::Coarse, dropIdleCasts},
      {"expand-typedef", Phase::Coarse, expandTypedefs},
      {"drop-const", Phase::Coarse, dropConst},

      {"drop-idle-operation", Phase::Fine, dropIdleOperations},
      {"fold-constants", Phase::Fine, foldConstants},
      {"inline-variable", Phase::Fine, inlineVariables},
      {"forward-assignment", Phase::Fine, forwardAssignments},
      {"merge-declaration", Phase::Fine, mergeDeclarations},
      {"merge-variables", Phase::Fine, mergeVariables},
      {"replace-by-operand", Phase::Fine, replaceByOperands},
      {"simplify-assignment", Phase::Fine, simplifyAssignments},
      {"simplify-control", Phase::Fine, simplifyControl},
      {"drop-return-value", Phase::Fine, dropReturnValues},
      {"simplify-initializer", Phase::Fine, simplifyInitializers},
      {"simplify-subscript", Phase::Fine, simplifySubscripts},
      {"local-to-parameter", Phase::Fine, promoteLocals},
      {"absorb-cast", Phase::Fine, absorbCasts},
      {"simplify-type", Phase::Fine, simplifyTypes},
      {"reroll-statements", Phase::Fine, rerollStatements},
      {"cut-trip-count", Phase::Fine, cutTripCounts},

      {"unroll-loop", Phase::Grow, unrollLoops},
      {"peel-loop", Phase::Grow, peelLoops},

      {"replace-by-constant", Phase::Last, replaceByConstants},
      {"store-directly", Phase::Last, storeDirectly},
      {"replace-by-variable", Phase::Last, replaceByVariables},
      {"count-down", Phase::Last, countDown},
      {"join-declarations", Phase::Last, joinDeclarations},
      {"shorten-casts", Phase::Last, shortenCasts},
      {"simplify-literal", Phase::Last, simplifyLiterals},
      {"remove-tokens", Phase::Last, removeTokens},

      {"rename", Phase::Polish, renameDeclarations},
      {"format", Phase::Polish, formatSource},
  };
}

} // namespace cureduce::transforms
