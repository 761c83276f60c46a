// The top level of a PTX module. Bodies stay text, so that only the functions in use are read.
#pragma once

#include "ptx/declaration.h"

#include <llvm/ADT/StringMap.h>

namespace cureduce::ptx {

struct FunctionOutline {
  std::vector<Declaration> results;
  std::vector<Declaration> parameters;
  /// With its braces. Empty where the module only declares the function.
  std::string_view body;
  /// From `.maxntid` or `.reqntid`.
  std::optional<std::uint64_t> maxThreads;
  /// From `.reqnctapercluster`: x, and perhaps y and z.
  std::vector<std::uint64_t> cluster;
};

/// Refers to the module's text.
struct Outline {
  llvm::StringMap<Declaration> variables;
  llvm::StringMap<FunctionOutline> functions;
  /// The numbers under which `.loc` knows the case's own source.
  std::vector<std::uint64_t> mainFiles;
};

/// Throws `Unreadable`.
Outline readOutline(std::string_view text);

} // namespace cureduce::ptx
