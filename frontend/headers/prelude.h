// What nvcc and NVRTC declare before the first line of a source. Clang's wrapper is mounted in this
// folder, so its quoted includes find the stand-ins here first.
#pragma once
#pragma clang system_header

#include "__clang_cuda_runtime_wrapper.h"

// Defined by frontend/dialect/builtin_variables.cpp.
extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;

// Without it, cooperative groups declare their clusters only to NVIDIA's compilers.
#define _CG_CLUSTER_INTRINSICS_AVAILABLE

#include <assert.h>
#include <initializer_list>
#include <math.h>
#include <new>
#include <time.h>

#include "dialect.h"
