// The one error type: a message for the user, and the exit status that goes with it.
#pragma once

#include <fmt/format.h>
#include <stdexcept>
#include <string>

namespace cureduce {

enum class ExitStatus {
  Done = 0,
  /// `check` found something, `reduce` found nothing, or the queue holds new bugs.
  Negative = 1,
  BadInput = 2,
  /// The machine lacks a toolkit, a GPU or disk space.
  Lacking = 3,
  Internal = 4,
  Interrupted = 130,
};

class Error : public std::runtime_error {
public:
  Error(ExitStatus status, const std::string& message)
      : std::runtime_error(message), status_(status) {}

  ExitStatus status() const { return status_; }

private:
  ExitStatus status_;
};

template <class... Arguments>
[[noreturn]] void fail(ExitStatus status, fmt::format_string<Arguments...> format,
                       Arguments&&... arguments) {
  throw Error(status, fmt::format(format, std::forward<Arguments>(arguments)...));
}

} // namespace cureduce
