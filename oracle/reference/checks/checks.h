// The checks that need the source or the IR. The emulator makes those that PTX alone allows.
#pragma once

#include "oracle/reference/instrument/instrumenter.h"

namespace cureduce::checks {

struct RestrictPlan;

/// Puts all checks into the unit's IR, which must hold libdevice already.
Instrumentation instrument(const Unit& unit, const Case& kernelCase);

// These see the IR as Clang wrote it, with each variable in memory.

/// It goes first, as other checks read the lifetimes.
void startBypassedLocals(Instrumenter& instrumenter);
/// Overflow, shifts, division, array bounds, float casts, missing returns and invalid values.
void checkSanitized(Instrumenter& instrumenter);
/// The same faults in expressions that Clang folds, and so never checks.
void checkConstants(Instrumenter& instrumenter);
void checkUnsetScalars(Instrumenter& instrumenter);
void checkSequencing(Instrumenter& instrumenter);
void checkAsmCarries(Instrumenter& instrumenter);
void checkInlineAsm(Instrumenter& instrumenter);
void checkConstVariables(Instrumenter& instrumenter);
/// Calls that demand something of their arguments: builtins, `abs`, `memcpy`, function pointers.
void checkPreconditions(Instrumenter& instrumenter);
void checkReferenceVariables(Instrumenter& instrumenter);
void fenceLibraryCopies(Instrumenter& instrumenter);
/// Calls that nvcc leaves out of device code.
void checkHostCalls(Instrumenter& instrumenter, const Compile& compile);
/// Whether the padding of a struct may be stored as another type. It changes no IR.
bool punsPadding(const Instrumenter& instrumenter);
/// Prepares `checkRestrict`.
RestrictPlan labelRestrictPointers(Instrumenter& instrumenter);
/// Replaces the lifetime intrinsics that the checks above read.
void declareLifetimes(Instrumenter& instrumenter);

// These see scalars in registers, so that they can follow a pointer to its object.

/// It goes first, as it removes its labels.
void checkRestrict(Instrumenter& instrumenter, RestrictPlan plan);
/// Threads that go around a barrier or a shuffle, and on to the code after it.
void checkBypasses(Instrumenter& instrumenter);
void checkPointers(Instrumenter& instrumenter);
void checkAlignment(Instrumenter& instrumenter);
void checkAliasing(Instrumenter& instrumenter);
/// Loads that the compiler may move past any store: `__ldg`, and asm that does not declare its own.
void checkInvariantLoads(Instrumenter& instrumenter);
/// Makes atomic the plain read that gives a loop around `atomicCAS` its first guess.
void acceptFirstGuesses(Instrumenter& instrumenter);
/// Turns a branch that only chooses between two floats into a select.
void selectAmongFloats(Instrumenter& instrumenter);
/// Gives the math library's results their bounds, and marks the bits of NaNs.
void markOpenFloats(Instrumenter& instrumenter);
void markCopiedPadding(Instrumenter& instrumenter);
void checkMemberBounds(Instrumenter& instrumenter);
void checkSharedNames(Instrumenter& instrumenter);
void checkReadOnlyParameters(Instrumenter& instrumenter);
void checkPurity(Instrumenter& instrumenter);
/// It comes late, as its marks hide the objects of pointers.
void checkNullPointers(Instrumenter& instrumenter);
/// Has the emulator check the bounds of locals, and see loads that nothing uses. No provenance can
/// be followed after it.
void declareMemory(Instrumenter& instrumenter);
void checkUnsetOperands(Instrumenter& instrumenter);
/// `__launch_bounds__` and `__cluster_dims__`.
void checkAttributes(Instrumenter& instrumenter);

} // namespace cureduce::checks
