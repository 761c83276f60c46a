// All that Clang's wrapper and CCCL want of the driver's header, which is long and has no device
// code.
#define CUDA_VERSION CUREDUCE_HEADERS_VERSION
typedef unsigned int cuuint32_t;
