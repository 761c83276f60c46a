#include "oracle/nvidia/nvrtc_program.h"

#include "support/error.h"

namespace cureduce {
namespace {

using Texts = const char* const*;

std::string untilNull(const Bytes& bytes) { return {bytes.begin(), std::ranges::find(bytes, 0)}; }

} // namespace

NvrtcProgram::NvrtcProgram(const SharedLibrary& library, const std::string& source, Header header)
    : library_(library), destroy_(library.function<Result(void**)>("nvrtcDestroyProgram")) {
  const auto create = library.function<Result(void**, const char*, const char*, int, Texts, Texts)>(
      "nvrtcCreateProgram");
  require(create(&handle_, source.c_str(), "kernel.cu", 1, &header.text, &header.name));
}

NvrtcProgram::~NvrtcProgram() { destroy_(&handle_); }

void NvrtcProgram::declareName(const std::string& expression) {
  const auto add = library_.function<Result(void*, const char*)>("nvrtcAddNameExpression");
  require(add(handle_, expression.c_str()));
}

NvrtcProgram::Result NvrtcProgram::compile(const std::vector<std::string>& options) {
  std::vector<const char*> pointers(options.size());
  std::ranges::transform(options, pointers.begin(), &std::string::c_str);
  const auto compile = library_.function<Result(void*, int, Texts)>("nvrtcCompileProgram");
  return compile(handle_, static_cast<int>(pointers.size()), pointers.data());
}

std::string NvrtcProgram::symbolOf(const std::string& expression) const {
  const auto lower =
      library_.function<Result(void*, const char*, const char**)>("nvrtcGetLoweredName");
  const char* symbol = nullptr;
  require(lower(handle_, expression.c_str(), &symbol));
  return symbol;
}

std::string NvrtcProgram::log() const {
  return untilNull(output("nvrtcGetProgramLogSize", "nvrtcGetProgramLog"));
}

std::string NvrtcProgram::ptx() const {
  return untilNull(output("nvrtcGetPTXSize", "nvrtcGetPTX"));
}

Bytes NvrtcProgram::cubin() const { return output("nvrtcGetCUBINSize", "nvrtcGetCUBIN"); }

const char* NvrtcProgram::nameOf(Result result) const {
  return library_.function<const char*(Result)>("nvrtcGetErrorString")(result);
}

Bytes NvrtcProgram::output(const char* sizeFunction, const char* contentFunction) const {
  std::size_t size = 0;
  require(library_.function<Result(void*, std::size_t*)>(sizeFunction)(handle_, &size));
  Bytes bytes(size);
  if (size != 0)
    require(library_.function<Result(void*, void*)>(contentFunction)(handle_, bytes.data()));
  return bytes;
}

void NvrtcProgram::require(Result result) const {
  if (result != Result::Success)
    fail(result == Result::OutOfMemory ? ExitStatus::Lacking : ExitStatus::Internal,
         "NVRTC failed: {}", nameOf(result));
}

} // namespace cureduce
