// A folder with a case file in it, and signatures put together without a front end.
#pragma once

#include "kernel/case_file/case_file.h"
#include "kernel/values/binding.h"
#include "support/error.h"

#include <algorithm>
#include <functional>

namespace cureduce::test {

/// Declarations such as `int n`, `float* out` or `short[4] taps`.
/// They can use the usual numbers, `void`, `enum Mode { Off, Fast = 4 }`, and these structs:
///     Pair   { int first; int second; }
///     Padded { unsigned char tag; int value; }
///     Flags  { unsigned low : 3; int middle : 7; bool high : 1; }
///     Params { int gain; short* rows; float taps[2]; }
///     Node   { Node* next; int count; }
///     union Word { unsigned char low; float real; unsigned bits; }
Signature signatureOf(const std::vector<std::string>& parameters,
                      const std::vector<std::string>& globals = {});
TypeId typeOf(Signature& signature, const std::string& spelling);

class CaseFolder {
public:
  CaseFolder();

  const fs::path& path() const { return folder_.path(); }
  void add(const std::string& name, std::string_view content) const;

  /// Writes and reads `case.toml`.
  Case readWhole(std::string_view text, const Signature& signature = {}) const;
  /// The same, after four lines with a source and a launch.
  Case read(std::string_view tables, const Signature& signature = {}) const;
  /// The same, with the arguments from line 6.
  Inputs inputs(std::string_view arguments, const Signature& signature) const;

  /// The message with which `step` refuses its input, without this folder's path.
  std::string refusal(const std::function<void()>& step) const;

private:
  TemporaryFolder folder_;
};

/// The whole region, with the zeros after its content.
template <class Number>
std::vector<Number> numbersIn(const Region& region) {
  std::vector<Number> numbers(region.size / sizeof(Number));
  std::ranges::copy(region.content.bytes(), reinterpret_cast<std::uint8_t*>(numbers.data()));
  return numbers;
}

template <class Number>
std::string bytesOf(const std::vector<Number>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

/// Each pointer as `region@at -> buffer+offset`.
std::vector<std::string> pointersIn(const Inputs& inputs);

} // namespace cureduce::test
