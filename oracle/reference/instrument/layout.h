// Which kind of scalar each byte of a type belongs to, as far as the aliasing rule cares.
#pragma once

#include <clang/AST/ASTContext.h>
#include <llvm/IR/Instruction.h>

namespace cureduce::checks {

/// Types of one kind may stand for each other. `Any` is what may be used as every type: characters,
/// unions, bit-fields, padding, and the toolkit's own types, such as `int4` and `half2`.
enum class ScalarKind : std::uint8_t { Any, Short, Int, Long, Int128, Float, Double, Pointer };

/// Such as "a float".
std::string_view wordsFor(ScalarKind kind);

/// The kind as which a load or a store accesses memory.
ScalarKind accessedKind(const clang::ASTContext& ast, const llvm::Instruction& access);

/// Of a type, or of any number of it in a row.
class Layout {
public:
  Layout() = default;
  Layout(const clang::ASTContext& ast, clang::QualType type);

  ScalarKind at(std::uint64_t offset) const { return byteAt(offset).value_or(ScalarKind::Any); }
  bool isPadding(std::uint64_t offset) const { return !byteAt(offset); }

private:
  void fill(const clang::ASTContext& ast, clang::QualType type, std::uint64_t offset);
  void fillRecord(const clang::CXXRecordDecl& record, std::uint64_t offset);
  std::optional<ScalarKind> byteAt(std::uint64_t offset) const {
    return bytes_[offset % bytes_.size()];
  }

  std::vector<std::optional<ScalarKind>> bytes_{ScalarKind::Any};
};

bool isLibraryType(clang::QualType type);

} // namespace cureduce::checks
