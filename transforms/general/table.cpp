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

      {"drop-parentheses", Phase::Fine, dropParentheses},
      {"drop-idle-casts", Phase::Fine, dropIdleCasts},
      {"fold-constants", Phase::Fine, foldConstants},
      {"expand-typedef", Phase::Fine, expandTypedefs},
      {"drop-const", Phase::Fine, dropConst},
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
      {"replace-by-constant", Phase::Fine, replaceByConstants},
      {"reroll-statements", Phase::Fine, rerollStatements},
      {"cut-trip-count", Phase::Fine, cutTripCounts},

      {"unroll-loop", Phase::Grow, unrollLoops},
      {"peel-loop", Phase::Grow, peelLoops},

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
