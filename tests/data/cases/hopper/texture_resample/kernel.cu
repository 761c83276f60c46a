// Enlarges an image and a table of colours, and turns the image over into a surface.
__global__ void resample(cudaTextureObject_t image, cudaTextureObject_t colours, cudaSurfaceObject_t turned, float4* out) {
  const int x = threadIdx.x, y = threadIdx.y;
  const float grey = tex2D<float>(image, x / 13.3f, y / 11.7f);
  out[y * 16 + x] = tex1D<float4>(colours, x * 0.37f + y * 0.11f);
  out[y * 16 + x].w = grey;
  surf2Dwrite(x * y, turned, y * sizeof(int), x);
}
