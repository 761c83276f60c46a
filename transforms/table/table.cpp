// The table of all transforms. Each has a file in its family's folder, which opens with what it
// does.

#include "transforms/repairs/repairs.h"
#include "transforms/rewrite/growth.h"
#include "transforms/twins/kinds.h"

namespace cureduce::transforms {

/// Mend a finding, so that a bug behind it can be shown in a correct kernel.
namespace repairs {
Propose repairPuns, repairBounds, repairArithmetic;
constexpr Transform table[]{
    {"repair-restrict", Phase::Repair, repairAll<FindingKind::Restrict>},
    {"repair-pun", Phase::Repair, repairPuns},
    {"repair-uninitialized", Phase::Repair, repairAll<FindingKind::Uninitialized>},
    {"repair-bounds", Phase::Repair, repairBounds},
    {"repair-arithmetic", Phase::Repair, repairArithmetic},
    {"repair-race", Phase::Repair, repairAll<FindingKind::Race>},
    {"repair-asm", Phase::Repair, repairAll<FindingKind::InlineAsm>},
};
} // namespace repairs

namespace assembly {
Propose cleanAsm, simplifyAsm, splitAsm;
} // namespace assembly

/// Know CUDA and its libraries.
namespace cuda {
Propose dropLibraries, dropLibraryCalls, dropHalves, dropDirectives, dropQualifiers, dropBarriers,
    dropAsm, dropInstructions, foldBuiltins, simplifyIntrinsics, moveSharedMemory, moveGlobals,
    scalarizeVectors, fixOrder;
constexpr Transform table[]{
    {"drop-library", Phase::Focus, dropLibraries},
    {"drop-half", Phase::Focus, dropHalves},

    {"drop-directive", Phase::Coarse, dropDirectives},
    {"drop-barriers", Phase::Coarse, dropBarriers},
    {"drop-qualifier", Phase::Coarse, dropQualifiers, 0.9},
    {"drop-asm", Phase::Coarse, shrinking<dropAsm>},
    {"clean-asm", Phase::Coarse, assembly::cleanAsm, 0.9},
    {"fold-builtin", Phase::Coarse, foldBuiltins, 0.8},
    {"simplify-intrinsic", Phase::Coarse, simplifyIntrinsics},

    {"drop-library-call", Phase::Fine, shrinking<dropLibraryCalls>},
    {"drop-instruction", Phase::Fine, dropInstructions},
    {"simplify-asm", Phase::Fine, assembly::simplifyAsm, 0.25},
    {"move-shared", Phase::Fine, moveSharedMemory},
    {"move-global", Phase::Fine, moveGlobals},
    {"scalarize-vector", Phase::Fine, scalarizeVectors, 0.1},

    {"fix-order", Phase::Witness, fixOrder},
};
} // namespace cuda

/// Follow the reference's observations.
namespace guided {
Propose liftExpressions, keepCulprit, pickThread, dropUnreached, foldCondition, keepWrongIteration,
    keepLastIteration, sliceFailure, passInputs, bisectValues, trimBuffers, useObservedValue,
    passAsArgument, localToArgument, foldParameters, useOutput, storeInstead, storeValues;
constexpr Transform table[]{
    {"lift-expressions", Phase::Focus, liftExpressions, 0.25},
    {"keep-culprit", Phase::Focus, keepCulprit, 0.78},
    {"keep-wrong-iteration", Phase::Focus, keepWrongIteration, 0.34},
    {"slice-failure", Phase::Focus, sliceFailure, 0.55},
    {"pass-inputs", Phase::Focus, passInputs, 0.83},
    {"drop-unreached", Phase::Focus, dropUnreached, 0.37},
    {"bisect-values", Phase::Focus, bisectValues, 0.15},
    {"trim-buffers", Phase::Focus, trimBuffers, 0.79},
    {"fold-condition", Phase::Coarse, foldCondition, 0.25},
    {"keep-last-iteration", Phase::Coarse, keepLastIteration, 0.25},
    {"use-observed-value", Phase::Fine, useObservedValue, 0.11},
    {"pass-as-argument", Phase::Fine, passAsArgument, 0.08},
    {"pick-thread", Phase::Last, pickThread, 0.05},
    {"local-to-argument", Phase::Last, localToArgument, 0.38},
    {"fold-parameter", Phase::Last, foldParameters, 0.05},
    {"use-output", Phase::Last, useOutput, 0.05},
    {"store-instead", Phase::Last, shrinking<storeInstead>, 0.3},
    {"store-values", Phase::Witness, storeValues},
};
} // namespace guided

/// Suit any C-like code.
namespace general {
Propose removeUnused, removeStatements, removeEachDeclaration, removeParameters, unwrapStatements,
    dropParentheses, dropIdleCasts, expandTypedefs, dropConst, dropIdleOperations, foldConstants,
    inlineVariables, forwardAssignments, forwardAroundLoops, mergeBranches, mergeDeclarations,
    mergeVariables, replaceByOperands, simplifyAssignments, simplifyControl, mergeBreaks,
    dropReturnValues, simplifyInitializers, simplifySubscripts, promoteLocals, absorbCasts,
    castsToSuffixes, simplifyTypes, retypeBuffers, rerollStatements, cutTripCounts, unrollLoops,
    peelLoops, replaceByConstants, storeDirectly, storeIndices, replaceByVariables, countDown,
    joinDeclarations, shortenCasts, simplifyLiterals, simplifyNegations, removeTokens,
    renameDeclarations, formatSource;
constexpr Transform table[]{
    {"remove-unused", Phase::Coarse, removeUnused, 0.97},
    {"remove-statement", Phase::Coarse, removeStatements, 0.5},
    {"remove-declaration", Phase::Coarse, removeEachDeclaration, 0.24},
    {"remove-parameter", Phase::Coarse, removeParameters, 0.25},
    {"unwrap-statement", Phase::Coarse, unwrapStatements, 0.13},
    // These nearly always succeed. Done early, they spare the search from trying finer edits
    // twice.
    {"drop-parentheses", Phase::Coarse, dropParentheses, 0.98},
    {"drop-idle-casts", Phase::Coarse, dropIdleCasts, 0.97},
    {"expand-typedef", Phase::Coarse, expandTypedefs, 0.97},
    {"drop-const", Phase::Coarse, dropConst, 0.95},

    {"drop-idle-operation", Phase::Fine, dropIdleOperations, 0.56},
    {"fold-constants", Phase::Fine, foldConstants, 0.95},
    {"inline-variable", Phase::Fine, inlineVariables, 0.9},
    {"forward-assignment", Phase::Fine, forwardAssignments, 0.6},
    {"merge-declaration", Phase::Fine, mergeDeclarations, 0.9},
    {"merge-variables", Phase::Fine, mergeVariables},
    {"replace-by-operand", Phase::Fine, replaceByOperands, 0.14},
    {"simplify-assignment", Phase::Fine, simplifyAssignments, 0.6},
    {"simplify-control", Phase::Fine, simplifyControl, 0.56},
    {"merge-branches", Phase::Fine, shrinking<mergeBranches>, 0.6},
    {"merge-break", Phase::Fine, mergeBreaks, 0.65},
    {"drop-return-value", Phase::Fine, dropReturnValues},
    {"simplify-initializer", Phase::Fine, simplifyInitializers},
    {"simplify-subscript", Phase::Fine, simplifySubscripts, 0.95},
    {"local-to-parameter", Phase::Fine, promoteLocals, 0.37},
    {"absorb-cast", Phase::Fine, absorbCasts, 0.67},
    {"simplify-type", Phase::Fine, simplifyTypes, 0.48},
    {"retype-buffer", Phase::Fine, retypeBuffers, 0.53},
    {"reroll-statements", Phase::Fine, rerollStatements},
    {"cut-trip-count", Phase::Fine, cutTripCounts, 0.18},

    {"unroll-loop", Phase::Grow, unrollLoops},
    {"peel-loop", Phase::Grow, peelLoops},
    {"merge-branches-growing", Phase::Grow, growing<mergeBranches>},

    {"replace-by-constant", Phase::Last, replaceByConstants, 0.05},
    {"store-directly", Phase::Last, storeDirectly, 0.6},
    {"forward-around-loop", Phase::Last, forwardAroundLoops, 0.3},
    {"store-index", Phase::Last, storeIndices, 0.2},
    {"replace-by-variable", Phase::Last, replaceByVariables, 0.04},
    {"join-declarations", Phase::Last, joinDeclarations, 0.9},
    {"cast-to-suffix", Phase::Last, castsToSuffixes, 0.9},
    {"shorten-casts", Phase::Last, shortenCasts, 0.8},
    {"simplify-literal", Phase::Last, simplifyLiterals, 0.3},
    {"simplify-negation", Phase::Last, simplifyNegations, 0.3},
    {"remove-tokens", Phase::Last, removeTokens, 0.02},

    // Only at the end: a loop in this form is closed to the other loop transforms.
    {"count-down", Phase::Polish, countDown},
    {"rename", Phase::Polish, renameDeclarations},
    {"split-asm", Phase::Polish, assembly::splitAsm},
    {"format", Phase::Polish, formatSource},
};
} // namespace general

/// Undo C++'s abstractions. Names and types become plain first, as inlining and splitting need
/// that.
namespace cxx {
Propose dissolveNamespaces, dropTemplateParameters, instantiateTemplates, openClasses,
    inlineFunctions, inlineConstructors, dissolveEnums, mergeBaseClasses, splitKernelParameters,
    splitLocals, pickMembers, unwrapStructs, shrinkArrays, propagateArguments, dropReferences,
    dropSpecifiers, mergeReturns, freeMethods, lowerRangeFors, spellAutos, useAutos, expandMacros;
constexpr Transform table[]{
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
    {"unwrap-struct", Phase::Coarse, shrinking<unwrapStructs>, 0.36},

    {"propagate-argument", Phase::Fine, propagateArguments},
    {"drop-reference", Phase::Fine, dropReferences},
    {"shrink-array", Phase::Fine, shrinkArrays, 0.16},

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

    {"use-auto", Phase::Last, useAutos, 0.95},
    {"spell-auto", Phase::Polish, spellAutos},
};
} // namespace cxx

/// Are for a source in PTX, and are the only ones that edit such a source.
namespace assembly {
ProposeForPtx setRegisters, dropDebugData, keepCulprit, passSharedValues, sliceFailure,
    storeEarlier, passInputs, removeDead, removeUnused, removeEffects, removeAlone, fixBranches,
    passValues, useConstants, useOperands, storeDirectly, dropModifiers, narrowVectors, reroll,
    unroll, useOtherRegisters, tidy;
constexpr Transform table[]{
    {"ptx-set-registers", Phase::Repair, setRegisters},

    {"ptx-keep-culprit", Phase::Focus, keepCulprit},
    {"ptx-pass-shared-values", Phase::Focus, passSharedValues, 0.5},
    {"ptx-slice-failure", Phase::Focus, sliceFailure},
    {"ptx-drop-debug-data", Phase::Focus, dropDebugData, 0.95},
    {"ptx-store-earlier", Phase::Focus, storeEarlier, 0.2},
    {"ptx-pass-inputs", Phase::Focus, passInputs, 0.2},

    {"ptx-remove-dead", Phase::Coarse, removeDead, 0.97},
    {"ptx-remove-unused", Phase::Coarse, removeUnused, 0.97},
    {"ptx-remove-effect", Phase::Coarse, removeEffects},
    {"ptx-fix-branch", Phase::Coarse, fixBranches},
    {"ptx-store-directly", Phase::Coarse, storeDirectly, 0.8},
    {"ptx-pass-value", Phase::Coarse, passValues, 0.4},

    {"ptx-use-operand", Phase::Fine, useOperands, 0.25},
    {"ptx-use-constant", Phase::Fine, useConstants, 0.25},
    {"ptx-drop-modifier", Phase::Fine, dropModifiers, 0.7},
    {"ptx-narrow-vector", Phase::Fine, narrowVectors},
    {"ptx-reroll", Phase::Fine, reroll},

    {"ptx-unroll", Phase::Grow, unroll},
    {"ptx-remove-alone", Phase::Last, removeAlone, 0.05},
    {"ptx-use-other-register", Phase::Last, useOtherRegisters, 0.05},
    {tidyPtx, Phase::Polish, tidy},
};
} // namespace assembly

/// Shrink the launch, the data and the settings. Only the last also changes the source, in its
/// literals.
namespace launch {
ProposeForAny shrinkLaunch, shrinkSharedMemory, separateBuffers, shortenBuffer, zeroElements,
    simplifyValue, dropGlobalValue, dropFlag, dropOutputs;
Propose varyValues;
constexpr Transform table[]{
    {"shrink-launch", Phase::Fine, shrinkLaunch},
    {"shrink-shared-memory", Phase::Fine, shrinkSharedMemory},
    {"separate-buffers", Phase::Fine, separateBuffers},
    {"drop-global-value", Phase::Fine, dropGlobalValue},
    {"shorten-buffer", Phase::Fine, shortenBuffer, 0.28},
    {"zero-elements", Phase::Fine, zeroElements, 0.47},
    {"simplify-value", Phase::Fine, simplifyValue, 0.17},
    {"drop-flag", Phase::Fine, dropFlag, 0.8},
    {"drop-outputs", Phase::Fine, dropOutputs, 0.97},
    {"vary-values", Phase::Vary, varyValues},
};
} // namespace launch

/// Make twins and anonymous copies for the ticket.
namespace twins {
Propose makeVolatile, flipSignedness, pinVariables, addCompilerFences, addBarriers, keepLoopsRolled,
    unrollLoopsFully, forbidInlining, hideValues, renameAll, blankStrings;
} // namespace twins

const std::vector<TwinKind>& twinKinds() {
  using namespace twins;
  static const std::vector<TwinKind> kinds{
      {{"twin-signedness", Phase::Twin, flipSignedness},
       "the other signedness, which means the same for these inputs",
       false},
      {{"twin-asm", Phase::Twin, pinVariables}, "an empty `asm volatile` on a variable"},
      {{"twin-fence", Phase::Twin, addCompilerFences}, "an empty `asm volatile` on memory"},
      {{"twin-rolled", Phase::Twin, keepLoopsRolled}, "a loop that stays rolled"},
      {{"twin-unrolled", Phase::Twin, unrollLoopsFully}, "an unrolled loop"},
      {{"twin-volatile", Phase::Twin, makeVolatile}, "a `volatile` variable"},
      {{"twin-barrier", Phase::Twin, addBarriers}, "one more barrier"},
      {{"twin-noinline", Phase::Twin, forbidInlining}, "a `__noinline__` function"},
      {{"twin-opaque", Phase::Twin, hideValues}, "a value passed through a `__noinline__` call"},
  };
  return kinds;
}

const std::vector<Transform>& allTransforms() {
  static const std::vector<Transform> all = [] {
    // CUDA comes early for its step that drops a library, which makes every later compile quicker.
    auto joined =
        llvm::concat<const Transform>(repairs::table, cuda::table, guided::table, general::table,
                                      cxx::table, assembly::table, launch::table);
    std::vector<Transform> all(joined.begin(), joined.end());
    all.push_back({anonymizeNames, Phase::Twin, twins::renameAll});
    all.push_back({anonymizeStrings, Phase::Twin, twins::blankStrings});
    for (const TwinKind& kind : twinKinds())
      all.push_back(kind.transform);
    return all;
  }();
  return all;
}

} // namespace cureduce::transforms
