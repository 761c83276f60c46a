// What the front end's tests share.
#pragma once

#include "frontend/frontend.h"
#include "support/error.h"

namespace cureduce {

/// One for all tests, so that they share its preambles.
inline Frontend& sharedFrontend() {
  static Frontend frontend(findToolkit());
  return frontend;
}

inline Case caseOf(std::string text, std::string kernel = "", std::vector<std::string> flags = {}) {
  return {.source = Source::verbatim(std::move(text)),
          .kernel = std::move(kernel),
          .compile = {.arch = "sm_90", .flags = std::move(flags)}};
}

/// The message of the `BadInput` that `action` throws.
inline std::string refusalOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    EXPECT_EQ(error.status(), ExitStatus::BadInput);
    return error.what();
  }
  return "accepted";
}

} // namespace cureduce
