#include "reducer/result/repro/names.h"

#include "frontend/tokens.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace cureduce::repro {
namespace {

using llvm::StringRef;

bool isIdentifier(StringRef token) {
  return !token.empty() && (llvm::isAlpha(token.front()) || token.front() == '_');
}

/// What nvcc's own includes bring into every program, but NVRTC leaves free.
bool isHostName(StringRef name) {
  constexpr StringRef names =
      " int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t intptr_t uintptr_t size_t"
      " ssize_t ptrdiff_t id_t key_t mode_t off_t time_t uint ushort ulong half half2 main FILE EOF"
      " BUFSIZ stdin stdout stderr index rindex random rand srand time timezone daylight tm select"
      " remove rename exit abort system div gamma puts getc putc getline signgam drem finite"
      " significand qsort bsearch strlen strcmp bzero ffs access alarm link nice pause pipe read"
      " write close sleep sync dup dup2 fork ";
  return names.contains((" " + name + " ").str());
}

bool standsAsDeclared(StringRef before, StringRef after) {
  const bool afterType = (isIdentifier(before) && before != "const") ||
                         llvm::is_contained({"*", "&", ">", "}", ")"}, before);
  return afterType && llvm::is_contained({"(", "[", "{", ";", "=", ",", ":"}, after);
}

std::vector<StringRef> wordsOf(StringRef code) {
  std::vector<StringRef> words;
  for (const Range token : tokensOf(code))
    words.push_back(code.substr(token.begin, token.size()));
  return words;
}

} // namespace

Names::Names(std::string_view source) {
  const std::vector<StringRef> words = wordsOf(source);
  int depth = 0;
  for (std::size_t at = 1; at + 1 < words.size(); ++at) {
    // The braces of `extern "C" {` open no scope; they close where the depth is already 0.
    if (words[at] == "(" || (words[at] == "{" && !words[at - 1].starts_with("\"")))
      ++depth;
    else if (words[at] == ")" || words[at] == "}")
      depth = std::max(depth - 1, 0);
    else if (depth == 0 && isHostName(words[at]) && standsAsDeclared(words[at - 1], words[at + 1]))
      clashing_.emplace(words[at]);
    taken_.emplace(words[at]);
  }
}

std::string Names::fresh(std::string_view wish) {
  std::string stem(wish);
  std::ranges::replace_if(stem, [](char c) { return !llvm::isAlnum(c); }, '_');
  std::string name = stem;
  for (int number = 2; !taken_.insert(name).second; ++number)
    name = stem + std::to_string(number);
  return name;
}

std::string Names::renamed(std::string_view code) const {
  const std::vector<StringRef> words = wordsOf(code);
  std::string result;
  const char* copied = code.data();
  for (std::size_t at = 0; at < words.size(); ++at) {
    const bool ofLibrary = at >= 2 && words[at - 1] == "::" && words[at - 2] == "std";
    if (ofLibrary || !clashing_.contains(std::string_view(words[at])))
      continue;
    std::string suffix = "_";
    while (taken_.contains(words[at].str() + suffix))
      suffix += '0';
    result.append(copied, words[at].end()).append(suffix);
    copied = words[at].end();
  }
  return result.append(copied, code.data() + code.size());
}

} // namespace cureduce::repro
