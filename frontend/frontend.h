// Parses a case's source with Clang, in process, the way nvcc would read it.
#pragma once

#include "kernel/case/case.h"
#include "kernel/case/signature.h"
#include "toolkit/toolkit.h"

#include <memory>

namespace clang {
class ASTContext;
class CompilerInstance;
class FunctionDecl;
} // namespace clang

namespace llvm {
class Module;
} // namespace llvm

namespace cureduce {

namespace frontend {
class Preambles;
} // namespace frontend

struct Warning {
  /// The option that controls it, without -W: "shift-count-overflow".
  std::string name;
  Location location;
  std::string message;
};

/// A source that compiles. Offsets in Clang's main file are offsets in the source's text.
class Unit {
public:
  struct State;
  explicit Unit(std::unique_ptr<State> state);
  Unit(Unit&&) noexcept;
  ~Unit();

  clang::CompilerInstance& compiler() const;
  clang::ASTContext& ast() const;
  /// The definition of the case's kernel; for a template, of its specialisation.
  const clang::FunctionDecl& kernel() const;
  const Signature& signature() const;
  const std::vector<Warning>& warnings() const;
  /// Unoptimised IR with line tables and sanitizer calls. Only after `Emit::Ir`.
  llvm::Module& ir() const;

private:
  std::unique_ptr<State> state_;
};

enum class Emit { Ast, Ir };

/// Keeps the precompiled preambles that make a parse take milliseconds. Not thread-safe.
class Frontend {
public:
  explicit Frontend(Toolkit toolkit);
  ~Frontend();

  const Toolkit& toolkit() const;
  /// For step zero, which runs parses of its own.
  frontend::Preambles& preambles();

  /// Uses the case's source, kernel and compile settings. Throws `BadInput`, with Clang's errors at
  /// the user's own files and lines, where the source does not compile or has no such kernel.
  Unit parse(const Case& kernelCase, Emit emit = Emit::Ast);

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace cureduce
