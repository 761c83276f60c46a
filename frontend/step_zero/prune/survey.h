// Clang's view of a flattened program. Errors do not stop it, as they may all be in host code.
#pragma once

#include "frontend/parse/parse.h"
#include "frontend/step_zero/flatten/words.h"

namespace cureduce::frontend {

/// Whether nothing lets it run on the device, or in a constant expression.
bool isHostOnly(const clang::FunctionDecl& function);

class Survey {
public:
  /// The bodies of the user's host functions matter only for the kernels that they instantiate.
  enum class HostCode { Skip, Read };

  /// A use in the program of a library's macro.
  struct MacroUse {
    std::size_t word = 0;
    clang::SourceLocation definition;
  };

  Survey(Frontend& frontend, const Compile& compile, const Program& program, HostCode hostCode);

  clang::ASTContext& ast() const { return parse_->ast(); }
  const Source& source() const { return printed_.source; }
  const std::vector<Diagnostics::Error>& errors() const { return parse_->diagnostics().errors(); }
  const std::vector<MacroUse>& macroUses() const { return macroUses_; }

  /// Whether it is part of a template, no code instantiates it, and a declaration can take its
  /// place.
  bool hasIdleBody(const clang::FunctionDecl& function) const;

  /// None where the location is in a header.
  std::optional<std::size_t> wordAt(clang::SourceLocation location) const;
  std::size_t wordAt(std::uint32_t offset) const { return printed_.wordAt(offset); }

private:
  class Listener;
  void run(const std::function<Input()>& makeInput, HostCode hostCode);
  void parse(Input input, HostCode hostCode);

  Printed printed_;
  std::vector<MacroUse> macroUses_;
  llvm::DenseSet<const clang::Decl*> instantiated_;
  std::optional<Parse> parse_;
};

} // namespace cureduce::frontend
