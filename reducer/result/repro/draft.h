// A self-checking program while it is being written: its `main`, and what that needs around it.
#pragma once

#include "kernel/case/inputs.h"
#include "reducer/result/repro/names.h"
#include "reducer/result/repro/numbers.h"

#include <fmt/format.h>

namespace cureduce::repro {

/// The driver gets its code from NVRTC, or from ptxas.
enum class Api { Runtime, Driver, DriverWithPtx };

class Draft {
public:
  /// `source` is the device code that shares the file.
  Draft(Api api, const Inputs& inputs, std::string_view source);

  Api api() const { return api_; }
  const Inputs& inputs() const { return inputs_; }
  Names& names() { return names_; }

  /// Adds a line to `main`.
  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    addLine(fmt::format(format, std::forward<Arguments>(arguments)...));
  }
  /// Adds a call of CUDA's, with the check of its result.
  template <class... Arguments>
  void call(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    line("{}({});", check_, fmt::format(format, std::forward<Arguments>(arguments)...));
  }
  /// Adds `declarator = {items};`.
  void list(const std::string& declarator, const std::vector<std::string>& items,
            std::string_view comment = "");
  void indent(int levels) { depth_ += levels; }

  /// These also note the headers that they need.
  std::string typeOf(const Scalar& number);
  std::string literal(const Scalar& number, Bits bits);
  void include(std::string header) { headers_.insert(std::move(header)); }
  /// The name of a function before `main`. In `definition`, `{0}` stands for it.
  const std::string& helper(const std::string& wish, std::string_view definition);
  /// The number at an offset in an array of bytes.
  std::string numberAt(const Scalar& number, const std::string& bytes, const std::string& offset);

  /// The variable that points to a buffer, and what it points to: `char` where the type of the
  /// elements is hard to name.
  const std::string& pointerTo(std::uint32_t buffer) const { return pointers_[buffer]; }
  std::string pointeeOf(std::uint32_t buffer);
  bool hasOwnType(std::uint32_t buffer) const;
  std::string address(std::uint32_t buffer, std::uint64_t offset) const;

  /// Whether the last line ends `main`.
  bool hasReturned() const { return hasReturned_; }
  const std::string& checkName() const { return check_; }
  std::string includes() const;
  const std::string& helpers() const { return helpers_; }
  const std::string& body() const { return body_; }

private:
  void addLine(std::string_view text);
  void includeAfterSource(std::string_view header);

  Api api_;
  const Inputs& inputs_;
  std::string_view source_;
  Names names_;
  std::string check_;
  std::vector<std::string> pointers_;
  std::set<std::string> headers_{"cstdio", "cstdlib"};
  std::map<std::string, std::string> helperNames_;
  std::string helpers_;
  std::string body_;
  int depth_ = 1;
  bool hasReturned_ = false;
};

/// `static `, for an array that is too large for the stack.
std::string_view storageFor(std::uint64_t bytes);

} // namespace cureduce::repro
