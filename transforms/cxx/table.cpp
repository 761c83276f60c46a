#include "transforms/cxx/proposals.h"
#include "transforms/families.h"
#include "transforms/rewrite/growth.h"

namespace cureduce::transforms {

std::vector<Transform> cxxTransforms() {
  using namespace cxx;
  // Names and types become plain first, as inlining and splitting need that.
  return {
      {"dissolve-namespace", Phase::Coarse, shrinking<dissolveNamespaces>, 0.9},
      {"drop-specifier", Phase::Coarse, dropSpecifiers, 0.97},
      {"open-class", Phase::Coarse, openClasses, 0.97},
      {"drop-template-parameter", Phase::Coarse, shrinking<dropTemplateParameters>, 0.9},
      {"instantiate-template", Phase::Coarse, shrinking<instantiateTemplates>, 0.9},
      {"dissolve-enum", Phase::Coarse, shrinking<dissolveEnums>, 0.9},
      {"merge-base", Phase::Coarse, shrinking<mergeBaseClasses>},
      {"merge-returns", Phase::Coarse, shrinking<mergeReturns>},
      {"inline-function", Phase::Coarse, shrinking<inlineFunctions>, 0.8},
      {"inline-constructors", Phase::Coarse, shrinking<inlineConstructors>},
      {"pick-member", Phase::Coarse, pickMembers},
      {"split-parameter", Phase::Coarse, shrinking<splitKernelParameters>},
      {"split-local", Phase::Coarse, shrinking<splitLocals>},
      {"unwrap-struct", Phase::Coarse, shrinking<unwrapStructs>},

      {"propagate-argument", Phase::Fine, propagateArguments},
      {"drop-reference", Phase::Fine, dropReferences},
      {"shrink-array", Phase::Fine, shrinkArrays, 0.1},

      {"inline-function-growing", Phase::Grow, growing<inlineFunctions>},
      {"inline-constructors-growing", Phase::Grow, growing<inlineConstructors>},
      {"split-parameter-growing", Phase::Grow, growing<splitKernelParameters>},
      {"split-local-growing", Phase::Grow, growing<splitLocals>},
      {"instantiate-template-growing", Phase::Grow, growing<instantiateTemplates>},
      {"drop-template-parameter-growing", Phase::Grow, growing<dropTemplateParameters>},
      {"merge-base-growing", Phase::Grow, growing<mergeBaseClasses>},
      {"free-method", Phase::Grow, growing<freeMethods>},
      {"lower-range-for", Phase::Grow, lowerRangeFors},
      {"expand-macro", Phase::Grow, expandMacros},

      {"spell-auto", Phase::Polish, spellAutos},
  };
}

} // namespace cureduce::transforms
