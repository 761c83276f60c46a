// The transforms that know CUDA and its libraries. Each has a file, which opens with what it does.
#pragma once

#include "transforms/transform.h"

namespace cureduce::transforms::cuda {

Edits dropLibraries(const Subject& subject);
Edits dropHalves(const Subject& subject);
Edits dropDirectives(const Subject& subject);
Edits dropQualifiers(const Subject& subject);
Edits dropBarriers(const Subject& subject);
Edits dropAsm(const Subject& subject);
Edits dropInstructions(const Subject& subject);
Edits foldBuiltins(const Subject& subject);
Edits simplifyIntrinsics(const Subject& subject);
Edits moveSharedMemory(const Subject& subject);
Edits moveGlobals(const Subject& subject);
Edits scalarizeVectors(const Subject& subject);

} // namespace cureduce::transforms::cuda
