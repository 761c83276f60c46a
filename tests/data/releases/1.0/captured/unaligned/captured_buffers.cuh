// Holds the buffers to whose start no argument points.
__device__ void* capturedBuffers[1];
