// The library that the driver loads into the user's program. It holds each launch back, and lets
// cureduce look at the device before and after it.

#include "capture/inject/program_call.h"
#include "capture/inject/symbols.h"

#include <cstdlib>

namespace cureduce::capture {
namespace {

using nvidia::Domain;

void onDriverCall(std::uint32_t id, const nvidia::ApiCall& api) {
  thread_local std::optional<ProgramCall> call;
  const bool entering = api.site == nvidia::ApiCall::Site::Enter;
  callDepth += entering ? 1 : 0;
  try {
    if (callDepth == 1 && !entering && call) {
      call->exit(*api.result);
      call.reset();
    } else if (callDepth == 1 && entering && isListenedTo()) {
      call.emplace(id, api.arguments).enter();
    } else if (callDepth == 1 && entering) {
      overlaps().stop();
    }
  } catch (...) {
    // Nothing may be thrown into the driver.
    call.reset();
    tell({Greeting::Kind::Unseen}, "a call to the driver could not be followed");
  }
  callDepth -= entering ? 0 : 1;
}

void onEvent(void* /*user*/, Domain domain, std::uint32_t id, const void* data) {
  if (domain == Domain::DriverApi) {
    onDriverCall(id, *static_cast<const nvidia::ApiCall*>(data));
  } else if (isListenedTo()) {
    const nvidia::Cubin& cubin = *static_cast<const nvidia::Resource*>(data)->cubin;
    rememberVariablesIn({cubin.bytes, cubin.size});
  }
}

/// Two copies of CUPTI in one process clash, so one that the program has loaded comes first.
std::optional<void*> findCupti() {
  if (dlsym(RTLD_DEFAULT, "cuptiSubscribe") != nullptr)
    return RTLD_DEFAULT;
  const char* const toolkits = std::getenv(cuptiVariable);
  for (const int mode : {RTLD_LAZY | RTLD_NOLOAD, RTLD_LAZY})
    for (const char* name : {toolkits, "libcupti.so.13", "libcupti.so.12"})
      if (void* library = name != nullptr ? dlopen(name, mode) : nullptr)
        return library;
  return std::nullopt;
}

/// Returns CUPTI's result.
int subscribeTo(void* cupti) {
  void* subscriber = nullptr;
  int result = callIn(cupti, "cuptiSubscribe", &subscriber, nvidia::Callback{onEvent}, nullptr);
  const auto enable = [&](Domain domain, std::uint32_t id) {
    if (result != 0 || id == 0)
      return;
    const int answer = callIn(cupti, "cuptiEnableCallback", 1U, subscriber, domain, id);
    result = id <= nvidia::lastCallOfEveryCupti ? answer : 0;
  };
  for (const nvidia::DriverCall& call : nvidia::driverCalls) {
    enable(Domain::DriverApi, call.id);
    enable(Domain::DriverApi, call.perThreadId);
  }
  enable(Domain::Resource, nvidia::moduleLoaded);
  return result;
}

/// Returns the trouble, if any.
std::string subscribe() {
  if (!driverDescribesKernels())
    return "the driver is older than CUDA 12.4, and cannot tell a kernel's parameters";
  const std::optional<void*> cupti = findCupti();
  if (!cupti)
    return "libcupti.so was not found; install the toolkit's CUPTI, or put its folder on "
           "LD_LIBRARY_PATH";
  const int result = subscribeTo(*cupti);
  if (result == 0)
    return "";
  const char* name = "with an unknown error";
  callIn(*cupti, "cuptiGetResultString", result, &name);
  return std::string("CUPTI answers ") + name +
         (result == nvidia::anotherSubscriber
              ? "; no profiler may run at the same time"
              : "; it must know the GPU, and be of no newer major release than the driver");
}

void start(const char* socketPath) {
  setListener(socketPath);
  const std::string trouble = subscribe();
  tell({trouble.empty() ? Greeting::Kind::Started : Greeting::Kind::Trouble}, trouble);
  std::atexit([] {
    overlaps().atExit();
    tell({Greeting::Kind::Ended});
  });
}

} // namespace
} // namespace cureduce::capture

/// The driver calls this as it starts, in each process that has CUDA_INJECTION64_PATH.
extern "C" [[gnu::visibility("default")]] int InitializeInjection() {
  if (const char* socketPath = std::getenv(cureduce::capture::socketVariable))
    cureduce::capture::start(socketPath);
  return 1;
}
