// Runs one transform on a small source, for before-and-after tests. It includes no Clang header.
#pragma once

#include "tests/frontend/support.h"
#include "transforms/transform.h"

namespace cureduce::transforms::test {

/// A case, with what the reference would have said about it.
struct Example {
  /// The source needs one kernel, or `kernelCase.kernel`. Arguments need no values.
  Example(std::string source);
  Example(const char* source) : Example(std::string(source)) {}

  /// Where `text` stands in the source, for the `occurrence`th time from 0.
  Range rangeOf(std::string_view text, int occurrence = 0) const;

  Case kernelCase;
  Observations observations;
  std::vector<Finding> findings;
};

Edits editsOf(const Transform& transform, const Example& example);
Edits editsOf(std::string_view transform, const Example& example);

/// One case for each edit, in order. The test fails if one does not compile.
std::vector<Case> casesAfter(std::string_view transform, const Example& example);

/// The tokens of a text, with one space between them.
std::string normalized(std::string_view text);
/// The normalized sources of `casesAfter`.
std::vector<std::string> sourcesAfter(std::string_view transform, const Example& example);

/// Expects exactly these results, in this order, whatever their layout. With none, no candidate.
void expectResults(std::string_view transform, const Example& before,
                   const std::vector<std::string>& after);
/// Expects this among the results.
void expectResult(std::string_view transform, const Example& before, const std::string& after);

/// `__global__ void k(int* out, int a, int b) { BODY }`
std::string inKernel(std::string_view body);
/// Like `expectResults`, with each text passed through `inKernel`.
void expectBodies(std::string_view transform, std::string_view before,
                  const std::vector<std::string>& after);
/// Like `expectResult`, with each text passed through `inKernel`.
void expectBody(std::string_view transform, std::string_view before, std::string_view after);

} // namespace cureduce::transforms::test
