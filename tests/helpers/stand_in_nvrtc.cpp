// NVRTC with faults on demand. It passes every call on to the library in $REAL_NVRTC, but crashes
// on a source that holds the text in $CRASH_ON, and hangs on one that holds $HANG_ON. It does
// neither where the source holds $UNLESS. $NVRTC_MAJOR is the version that it reports, $PTX_RELEASE
// the one in its PTX, and $NVRTC_RESULT what each compile returns. It is killed on a source that
// holds $KILL_ON, and with $KILL_IF only while it can remove that file.

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <string>
#include <unistd.h>

namespace {

/// Every NVRTC function takes at most six integers or pointers.
void* forward(const char* name, void* a, void* b, void* c = nullptr, void* d = nullptr,
              void* e = nullptr, void* f = nullptr) {
  static void* const real = dlopen(std::getenv("REAL_NVRTC"), RTLD_LAZY);
  using Function = void* (*)(void*, void*, void*, void*, void*, void*);
  return reinterpret_cast<Function>(dlsym(real, name))(a, b, c, d, e, f);
}

bool holds(const char* source, const char* variable) {
  const char* text = std::getenv(variable);
  return text != nullptr && std::strstr(source, text) != nullptr;
}

} // namespace

extern "C" void* nvrtcCreateProgram(void* program, char* source, void* c, void* d, void* e,
                                    void* f) {
  if (!holds(source, "UNLESS") && holds(source, "CRASH_ON")) {
    // A sanitizer's handler would report the crash as one of ours.
    std::signal(SIGSEGV, SIG_DFL);
    std::raise(SIGSEGV);
  }
  if (holds(source, "KILL_ON") &&
      (std::getenv("KILL_IF") == nullptr || unlink(std::getenv("KILL_IF")) == 0))
    std::raise(SIGKILL);
  while (!holds(source, "UNLESS") && holds(source, "HANG_ON"))
    pause();
  return forward("nvrtcCreateProgram", program, source, c, d, e, f);
}

extern "C" void* nvrtcVersion(int* major, int* minor) {
  void* const result = forward("nvrtcVersion", major, minor);
  if (const char* chosen = std::getenv("NVRTC_MAJOR"))
    *major = std::stoi(chosen);
  return result;
}

extern "C" long nvrtcCompileProgram(void* program, void* count, void* options) {
  const auto result =
      reinterpret_cast<long>(forward("nvrtcCompileProgram", program, count, options));
  const char* chosen = std::getenv("NVRTC_RESULT");
  return chosen != nullptr ? std::stol(chosen) : result;
}

extern "C" void* nvrtcGetPTX(void* program, char* ptx) {
  void* const result = forward("nvrtcGetPTX", program, ptx);
  if (const char* chosen = std::getenv("PTX_RELEASE"))
    std::string(chosen).copy(std::strstr(ptx, "release ") + std::strlen("release "), 4);
  return result;
}

// NOLINTBEGIN(bugprone-macro-parentheses): it expands to a definition
#define FORWARD(name)                                                                              \
  extern "C" void* name(void* a, void* b, void* c, void* d, void* e, void* f) {                    \
    return forward(#name, a, b, c, d, e, f);                                                       \
  }

// NOLINTEND(bugprone-macro-parentheses)

FORWARD(nvrtcGetErrorString)
FORWARD(nvrtcDestroyProgram)
FORWARD(nvrtcAddNameExpression)
FORWARD(nvrtcGetLoweredName)
FORWARD(nvrtcGetPTXSize)
FORWARD(nvrtcGetCUBINSize)
FORWARD(nvrtcGetCUBIN)
FORWARD(nvrtcGetProgramLogSize)
FORWARD(nvrtcGetProgramLog)
