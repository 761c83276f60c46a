// A temporary folder in which a test writes cases and runs the built program, as a user would.
#pragma once

#include "support/files.h"

#include <nlohmann/json.hpp>

namespace cureduce {

/// A file beside the test program, such as "cureduce".
fs::path builtFile(const std::string& name);

/// A case under tests/data/cases, such as "generated/k1720".
std::string knownCase(const std::string& name);

struct Invocation {
  int status = 0;
  std::string out;
  std::string err;

  nlohmann::json json() const { return nlohmann::json::parse(out); }
};

class Playground {
public:
  fs::path operator/(const fs::path& name) const { return folder_.path() / name; }

  /// Writes NAME/kernel.cu, and NAME/case.toml from what follows its `source` line.
  fs::path addCase(const std::string& name, const std::string& source,
                   const std::string& settings) const;

  /// A shell line in this folder, where `cureduce` is the built program. It has a history of its
  /// own here, and sees no GPU.
  Invocation shell(const std::string& line) const;

private:
  TemporaryFolder folder_;
};

} // namespace cureduce
