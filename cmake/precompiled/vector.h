// Headers of the emulator, which is built for AVX2.
#pragma once

#include "cmake/precompiled/standard.h"

#include <immintrin.h>
#include <llvm/ADT/APFloat.h>
