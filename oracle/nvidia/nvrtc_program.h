// One source in the hands of NVRTC. Its calls are declared here, so that the build needs no NVIDIA
// header.
#pragma once

#include "oracle/nvidia/shared_library.h"
#include "support/bytes.h"

namespace cureduce {

class NvrtcProgram {
public:
  /// Those of nvrtcResult that mean something of their own here.
  enum class Result : int {
    Success = 0,
    OutOfMemory = 1,
    InvalidOption = 5,
    CompilationFailed = 6,
    BuiltinsFailed = 7,
  };

  /// A header that exists only in memory.
  struct Header {
    const char* name;
    const char* text;
  };

  NvrtcProgram(const SharedLibrary& library, const std::string& source, Header header);
  NvrtcProgram(const NvrtcProgram&) = delete;
  NvrtcProgram& operator=(const NvrtcProgram&) = delete;
  ~NvrtcProgram();

  /// Before compiling, so that `symbolOf` knows it afterwards.
  void declareName(const std::string& expression);
  Result compile(const std::vector<std::string>& options);

  std::string symbolOf(const std::string& expression) const;
  std::string log() const;
  std::string ptx() const;
  Bytes cubin() const;
  /// Such as "NVRTC_ERROR_INTERNAL_ERROR".
  const char* nameOf(Result result) const;

private:
  Bytes output(const char* sizeFunction, const char* contentFunction) const;
  void require(Result result) const;

  const SharedLibrary& library_;
  Result (*const destroy_)(void**);
  void* handle_ = nullptr;
};

} // namespace cureduce
