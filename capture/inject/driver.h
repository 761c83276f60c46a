// Calls into the program's own driver and CUPTI.
#pragma once

#include <dlfcn.h>

namespace cureduce::capture {

/// Arguments must have exactly the types of the function's parameters. 0 is success.
template <class... Arguments>
int callIn(void* library, const char* function, Arguments... arguments) {
  constexpr int notFound = 500;
  void* const address = dlsym(library, function);
  return address != nullptr ? reinterpret_cast<int (*)(Arguments...)>(address)(arguments...)
                            : notFound;
}

inline void* driverLibrary() {
  static void* const library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  return library;
}

template <class... Arguments>
int driver(const char* function, Arguments... arguments) {
  return callIn(driverLibrary(), function, arguments...);
}

/// How deep this thread is in calls to the driver. Only the outermost are the program's own.
inline thread_local unsigned callDepth = 0;

} // namespace cureduce::capture
