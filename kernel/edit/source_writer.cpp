#include "kernel/edit/source_writer.h"

#include <algorithm>
#include <array>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace cureduce {
namespace {

constexpr std::string_view blanks = " \t\r";
constexpr std::string_view space = " \t\r\n";
constexpr std::size_t npos = std::string_view::npos;

bool isWordByte(char byte) {
  return llvm::isAlnum(byte) || byte == '_' || byte == '$' || !llvm::isASCII(byte);
}

bool endsInNumber(std::string_view text) {
  std::size_t start = text.size();
  while (start > 0 && isWordByte(text[start - 1]))
    --start;
  return start < text.size() && llvm::isDigit(text[start]);
}

bool fuses(std::string_view before, char next) {
  static constexpr auto pairs = std::to_array<std::string_view>(
      {"++", "--", "&&", "||", "<<", ">>", "::", "->", "+=", "-=", "*=", "/=", "%=", "&=",
       "|=", "^=", "<=", ">=", "==", "!=", "//", "/*", "<:", ":>", "<%", "%>", ".*", ".."});
  const char last = before.back();
  if (isWordByte(last) && (isWordByte(next) || next == '"' || next == '\''))
    return true;
  const bool exponent = llvm::is_contained(std::string_view("eEpP"), last);
  if (next == '.' || (exponent && (next == '+' || next == '-')))
    return last == '.' || endsInNumber(before);
  return (last == '.' && llvm::isDigit(next)) || llvm::is_contained(pairs, std::string{last, next});
}

bool expectsItem(char last) { return llvm::is_contained(std::string_view("([{<,:;"), last); }

bool closesList(std::string_view next) {
  return llvm::is_contained(std::string_view(")]}>;:"), next.front()) && !next.starts_with("::");
}

} // namespace

SourceWriter::SourceWriter(const Source& base)
    : base_(base), result_{{}, base.files, {}, base.compiledFrom} {
  result_.text.reserve(base.text.size());
}

void SourceWriter::copy(Range range) {
  if (range.empty())
    return;
  std::string_view text = base_.slice(range);
  if (copiedUpTo_ != range.begin)
    text = mendSeam(copiedUpTo_ ? skipSpareSpace(text) : text);
  copiedUpTo_ = range.end;
  if (text.empty())
    return;

  const auto begin = static_cast<std::uint32_t>(range.end - text.size());
  markOrigin(result_.text.size(), begin);
  auto origin = std::ranges::upper_bound(base_.origins, begin, {}, &Origin::offset);
  for (; origin != base_.origins.end() && origin->offset < range.end; ++origin)
    markOrigin(result_.text.size() + origin->offset - begin, origin->offset);
  append(text);
}

void SourceWriter::write(std::string_view text, std::uint32_t place) {
  text = mendSeam(text);
  if (text.empty())
    return;
  copiedUpTo_.reset();
  markOrigin(result_.text.size(), place);
  append(text);
}

bool SourceWriter::inDirective() const {
  const std::size_t first = result_.text.find_first_not_of(blanks, lineStart_);
  return first != npos && result_.text[first] == '#';
}

/// Between two copies, the space that stood on both sides of the text that is gone is needed once.
std::string_view SourceWriter::skipSpareSpace(std::string_view next) {
  const std::size_t kept = result_.text.find_last_not_of(blanks) + 1;
  const std::size_t first = std::min(next.find_first_not_of(blanks), next.size());
  if (!next.substr(first).starts_with('\n'))
    return kept < result_.text.size() ? next.substr(first) : next;
  const bool blankLine = kept == lineStart_;
  truncate(kept);
  return blankLine ? next.substr(first + 1) : next;
}

std::string_view SourceWriter::mendSeam(std::string_view next) {
  const std::size_t first = next.find_first_not_of(space);
  const std::size_t last = result_.text.find_last_not_of(space);
  if (first == npos || last == npos)
    return next;
  if (next[first] == ',' && expectsItem(result_.text[last]))
    return mendSeam(next.substr(std::min(next.find_first_not_of(blanks, first + 1), next.size())));
  if (result_.text[last] == ',' && closesList(next.substr(first)))
    truncate(last);

  const bool sameLine = last >= lineStart_ && next.substr(0, first).find('\n') == npos;
  if (sameLine && (mustBreakLine_ || next[first] == '#'))
    append("\n");
  else if (!result_.text.empty() && fuses(result_.text, next.front()))
    append(" ");
  mustBreakLine_ = false;
  return next;
}

void SourceWriter::append(std::string_view text) {
  if (const std::size_t newline = text.rfind('\n'); newline != npos) {
    lineStart_ = result_.text.size() + newline + 1;
    mustBreakLine_ = false;
  }
  result_.text += text;
}

void SourceWriter::truncate(std::size_t size) {
  result_.text.resize(size);
  if (lineStart_ > size)
    lineStart_ = result_.text.rfind('\n') + 1;
  while (!result_.origins.empty() && result_.origins.back().offset >= size)
    result_.origins.pop_back();
}

void SourceWriter::markOrigin(std::size_t at, std::uint32_t place) {
  const auto after = std::ranges::upper_bound(base_.origins, place, {}, &Origin::offset);
  if (after == base_.origins.begin())
    return;
  const Origin& origin = *std::prev(after);
  std::vector<Origin>& origins = result_.origins;
  if (origins.empty() || origins.back().file != origin.file || origins.back().line != origin.line)
    origins.push_back({static_cast<std::uint32_t>(at), origin.file, origin.line});
}

} // namespace cureduce
