#include "frontend/step_zero/flatten/device_headers.h"

#include <llvm/Support/Regex.h>

namespace cureduce::frontend {

bool isDeviceHeader(llvm::StringRef name) {
  static const llvm::Regex pattern(
      "^(cuda_(fp|bf)[0-9]+|cuda_pipeline.*|cuda_awbarrier.*|cuComplex|curand_kernel|mma|"
      "cuda_device_runtime_api|math_constants|cooperative_groups(/[^/]+)?)\\.h$|"
      "^cub/((block|warp|thread|iterator)/[^/]+|util_(type|ptx|math|arch))\\.cuh$|"
      "^thrust/(complex|functional|limits|pair|tuple)\\.h$|"
      "^(cuda|cuda/std|nv)/[a-z_]+$");
  return pattern.match(name);
}

} // namespace cureduce::frontend
