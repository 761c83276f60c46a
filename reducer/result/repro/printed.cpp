#include "reducer/result/repro/printed.h"

#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/raw_ostream.h>

namespace cureduce::repro {
namespace {

using emulator::PrintCall;

constexpr std::string_view listenerType =
    R"(// The driver writes a kernel's text to the standard output.
struct {0} {{
  FILE* file = tmpfile();
  int original = dup(1);
  {0}() {{ fflush(stdout), dup2(fileno(file), 1); }}
  std::string text() {{
    fflush(stdout), dup2(original, 1), close(original), rewind(file);
    std::string all;
    for (int c; (c = getc(file)) != EOF;) all += c;
    return fclose(file), all;
  }}
}};
)";

constexpr std::string_view piecesFunction =
    R"(// Calls come in any order, and each ends with one of `ends`.
std::multiset<std::string> {0}(const std::string& text, const char* ends) {{
  std::multiset<std::string> pieces;
  for (size_t at = 0, end; at < text.size(); at = end) {{
    end = std::min(text.find_first_of(ends, at), text.size() - 1) + 1;
    pieces.insert(text.substr(at, end - at));
  }}
  return pieces;
}}
)";

constexpr std::string_view countFunction =
    R"(// `limits` has the least and the greatest number for each group of the pattern.
int {0}(const std::string& text, const char* pattern, std::vector<double> limits = {{}}) {{
  const std::regex call(pattern);
  int count = 0;
  for (std::sregex_iterator match(text.begin(), text.end(), call), end; match != end; ++match) {{
    bool fits = true;
    for (size_t group = 1; group < match->size(); ++group) {{
      const double number = atof(match->str(group).c_str());
      fits &= limits[2 * group - 2] <= number && number <= limits[2 * group - 1];
    }}
    count += fits;
  }}
  return count;
}}
)";

/// Octal escapes, unlike those of `{:?}`, never swallow the next character.
std::string stringLiteralOf(llvm::StringRef text) {
  std::string literal;
  llvm::raw_string_ostream(literal).write_escaped(text);
  return '"' + literal + '"';
}

/// The arguments for `countFunction` that find this call.
std::string patternOf(Draft& draft, const PrintCall& call) {
  const Scalar real{.kind = Type::Kind::Float, .size = 8, .width = 64};
  std::string pattern;
  std::vector<std::string> limits;
  std::size_t at = 0;
  for (const emulator::PrintedValue& value : call.markedValues) {
    pattern += llvm::Regex::escape(llvm::StringRef(call.text).slice(at, value.begin));
    pattern += value.isCharacter ? " *[^]? *" : value.range ? " *([-+.\\w]+) *" : " *[-+.()\\w]+ *";
    if (value.range)
      for (const double limit : {value.range->first, value.range->second})
        limits.push_back(draft.literal(real, bitsOf(real, limit)));
    at = value.end;
  }
  pattern = stringLiteralOf(pattern + llvm::Regex::escape(call.text.substr(at)));
  return limits.empty() ? pattern : fmt::format("{}, {{{}}}", pattern, fmt::join(limits, ", "));
}

/// For calls that every execution makes alike.
std::string differsFromExact(Draft& draft, const emulator::Printing& printing,
                             const std::string& actual, const std::string& expected) {
  if (printing.calls.size() <= 1)
    return actual + " != " + expected;
  std::set<char> ends;
  for (const PrintCall& call : printing.calls)
    ends.insert(call.text.back());
  draft.include("set");
  return fmt::format("{0}({1}, {3}) != {0}({2}, {3})", draft.helper("piecesOf", piecesFunction),
                     actual, expected, stringLiteralOf(std::string(ends.begin(), ends.end())));
}

/// Where some text is free: each sure call must be found, and no line may be added.
std::string differsFromPatterns(Draft& draft, const emulator::Printing& printing,
                                const std::string& actual, const std::string& expected) {
  for (const char* header : {"regex", "vector"})
    draft.include(header);
  const std::string& count = draft.helper("countCalls", countFunction);
  std::map<std::string, int> counts;
  bool linesAreSure = printing.extraMarks == 0;
  for (const PrintCall& call : printing.calls) {
    if (call.marks == 0)
      ++counts[patternOf(draft, call)];
    linesAreSure &=
        llvm::none_of(call.markedValues, std::mem_fn(&emulator::PrintedValue::isCharacter));
  }
  const std::string wrong = draft.names().fresh("wrong");
  draft.line("bool {} = {};", wrong,
             linesAreSure
                 ? fmt::format(R"({0}({1}, "\n") != {0}({2}, "\n"))", count, actual, expected)
                 : "false");
  for (const auto& [pattern, calls] : counts)
    draft.line("{} |= {}({}, {}) < {};", wrong, count, actual, pattern, calls);
  return wrong;
}

} // namespace

std::string startListening(Draft& draft) {
  for (const char* header : {"string", "unistd.h"})
    draft.include(header);
  std::string listener = draft.names().fresh("listener");
  draft.line("{} {};", draft.helper("Listener", listenerType), listener);
  return listener;
}

void checkPrinted(Draft& draft, const std::string& listener, const emulator::Printing& printing) {
  const std::string actual = draft.names().fresh("actual");
  const std::string expected = draft.names().fresh("expected");
  draft.line("const std::string {} = {}.text();", actual, listener);
  draft.line("const std::string {} ={}", expected, printing.calls.empty() ? R"( "";)" : "");
  for (const PrintCall& call : printing.calls)
    draft.line("    {}{}", stringLiteralOf(call.text), &call == &printing.calls.back() ? ";" : "");
  draft.line("if ({}) {{", (printing.allMarks() == 0 ? differsFromExact : differsFromPatterns)(
                               draft, printing, actual, expected));
  draft.line(R"(  printf("expected:\n%s\nactual:\n%s\n", {}.c_str(), {}.c_str());)", expected,
             actual);
  draft.line("  return 1;");
  draft.line("}}");
}

} // namespace cureduce::repro
