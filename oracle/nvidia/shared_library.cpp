#include "oracle/nvidia/shared_library.h"

#include "support/error.h"

#include <dlfcn.h>

namespace cureduce {

SharedLibrary::SharedLibrary(std::string name)
    : name_(std::move(name)), handle_(dlopen(name_.c_str(), RTLD_LAZY)) {
  if (handle_ == nullptr)
    fail(ExitStatus::Lacking, "cannot load {}", dlerror());
}

void* SharedLibrary::address(const char* function) const {
  void* found = dlsym(handle_, function);
  if (found == nullptr)
    fail(ExitStatus::Lacking, "{} has no function {}: CUDA 12.0 or later is needed", name_,
         function);
  return found;
}

} // namespace cureduce
