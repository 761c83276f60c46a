// Clang's threadIdx and its kin cannot be copied, and have other types than NVIDIA's. They get
// other names here, and the prelude declares the real ones.
#define threadIdx __clang_threadIdx
#define blockIdx __clang_blockIdx
#define blockDim __clang_blockDim
#define gridDim __clang_gridDim
#include <__clang_cuda_builtin_vars.h>
#undef threadIdx
#undef blockIdx
#undef blockDim
#undef gridDim
