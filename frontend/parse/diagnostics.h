// Collects what Clang says about a source.
#pragma once

#include "frontend/frontend.h"

#include <clang/Basic/Diagnostic.h>

namespace cureduce::frontend {

class Diagnostics : public clang::DiagnosticConsumer {
public:
  struct Error {
    /// Where it is in the main file, or what in the main file led to it.
    std::optional<std::uint32_t> offset;
    /// Only where the error itself is in another file.
    std::optional<Place> elsewhere;
    std::string message;
    bool inLibrary = false;
    /// Code for the device names what only the host has.
    bool reachesHost = false;
  };

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& diagnostic) override;

  const std::vector<Error>& errors() const { return errors_; }
  /// Those in the main file.
  const std::vector<Warning>& warnings() const { return warnings_; }

private:
  std::vector<Error> errors_;
  std::vector<Warning> warnings_;
  bool notesBelongToError_ = false;
};

/// Throws `BadInput`, with the first few errors at the user's own files and lines.
[[noreturn]] void failToCompile(const std::vector<Diagnostics::Error>& errors,
                                const Source& source);

} // namespace cureduce::frontend
