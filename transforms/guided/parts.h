// Divides a source into the parts that a slice keeps or drops.
#pragma once

#include "transforms/syntax/syntax.h"

namespace cureduce::transforms::guided {

using PartId = std::uint32_t;

/// What is in no statement. It stands for the function that a call enters.
inline constexpr PartId functionPart = 0;

/// A statement without the statements in it, or one of the variables that a statement declares.
struct Part {
  const clang::Stmt* statement = nullptr;
  const clang::VarDecl* variable = nullptr;
  /// With the parts in it.
  Range range;
  PartId parent = functionPart;
};

class Parts {
public:
  Parts(const Syntax& syntax, std::size_t sourceSize);

  const Part& operator[](PartId id) const { return parts_[id]; }
  PartId size() const { return parts_.size(); }
  /// The innermost one.
  PartId at(std::uint32_t offset) const {
    return offset < owners_.size() ? owners_[offset] : functionPart;
  }
  PartId of(const clang::Stmt& statement) const { return byStatement_.lookup(&statement); }

private:
  std::vector<Part> parts_;
  std::vector<PartId> owners_;
  llvm::DenseMap<const clang::Stmt*, PartId> byStatement_;
};

} // namespace cureduce::transforms::guided
