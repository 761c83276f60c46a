// What comes back from a tool that runs in a worker: its answer, its refusal, or word of its loss.
#pragma once

#include "support/error.h"

#include <optional>

namespace cureduce {

struct NoAnswer {
  enum class Kind {
    /// The tool does not take its input, as when a source does not compile.
    Refusal,
    /// The tool crashed, hung or gave up.
    Loss,
  };

  Kind kind = Kind::Loss;
  std::string message;

  bool isRefusal() const { return kind == Kind::Refusal; }
  /// For a caller that cannot go on without the answer.
  [[noreturn]] void raise() const {
    throw Error(isRefusal() ? ExitStatus::BadInput : ExitStatus::Internal, message);
  }
};

template <class Value>
class [[nodiscard]] Answer {
public:
  Answer(Value value) : value_(std::move(value)) {}
  Answer(NoAnswer why) : why_(std::move(why)) {}

  explicit operator bool() const { return value_.has_value(); }
  Value& operator*() { return *value_; }
  const Value& operator*() const { return *value_; }
  Value* operator->() { return &*value_; }
  const NoAnswer& why() const { return why_; }

  Value orFail() && {
    if (!value_)
      why_.raise();
    return std::move(*value_);
  }

private:
  std::optional<Value> value_;
  NoAnswer why_;
};

} // namespace cureduce
