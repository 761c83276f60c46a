#include "kernel/case_file/toml_entry.h"

#include "kernel/case_file/toml_size.h"
#include "kernel/case_file/trust.h"
#include "support/limits.h"
#include "support/spelling.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/JSON.h>
#include <sstream>

// toml++ asserts of some bad input, such as a table named `[=]`, what it then reports as an error.
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h>

namespace cureduce {
namespace {

/// Each entry holds the whole way to it, so a long way loses its middle.
std::string abridged(std::string name) {
  constexpr std::size_t ends = 60;
  if (name.size() <= 2 * ends)
    return name;
  return name.substr(0, ends) + " ... " + name.substr(name.size() - ends);
}

void fill(Entry& entry, const toml::node& node);

Entry childOf(const Entry& parent, const toml::node& node, std::string key, std::string name) {
  Entry child{parent.file, node.source().begin.line, std::move(key), abridged(std::move(name))};
  child.trusted = parent.trusted;
  fill(child, node);
  return child;
}

void fill(Entry& entry, const toml::node& node) {
  if (const toml::table* table = node.as_table()) {
    std::vector<Entry> members;
    for (const auto& [key, member] : *table)
      members.push_back(childOf(entry, member, std::string(key),
                                entry.name + (entry.name.empty() ? "" : ".") + tomlKey(key)));
    std::ranges::sort(members, {},
                      [](const Entry& member) { return std::tie(member.line, member.key); });
    entry.content = Entry::Table{std::move(members)};
  } else if (const toml::array* array = node.as_array()) {
    std::vector<Entry> items;
    for (const toml::node& item : *array)
      items.push_back(childOf(entry, item, "", fmt::format("{}[{}]", entry.name, items.size())));
    entry.content = Entry::List{std::move(items)};
  } else if (node.is_boolean()) {
    entry.content = node.as_boolean()->get();
  } else if (node.is_integer()) {
    entry.content = node.as_integer()->get();
  } else if (node.is_floating_point()) {
    entry.content = node.as_floating_point()->get();
  } else if (node.is_string()) {
    entry.content = node.as_string()->get();
  } else {
    entry.reject("a date or a time has no meaning here");
  }
}

std::string describe(const Entry& entry) {
  if (const auto* text = entry.as<std::string>())
    return tomlString(*text);
  if (const auto* boolean = entry.as<bool>())
    return fmt::to_string(*boolean);
  if (const auto* integer = entry.as<std::int64_t>())
    return fmt::to_string(*integer);
  if (const auto* real = entry.as<double>())
    return fmt::format("{:#}", *real);
  return entry.as<Entry::List>() != nullptr ? "a list" : "a table";
}

/// For the ways in which TOML differs from C++ and Python.
std::string_view adviceOn(llvm::StringRef parseError) {
  if (parseError.contains("not representable in 64"))
    return "; put a number of 2^63 or more in quotes";
  if (parseError.contains("inline table") && parseError.contains("'\\n'"))
    return "; braces must close on their line, so write members as `params.fields.rows = 8`";
  if (parseError.contains("could not determine value type"))
    return "; put names in quotes, and lists in square brackets";
  return "";
}

template <class Kind>
const Kind& expect(const Entry& entry, std::string_view expected) {
  const Kind* content = entry.as<Kind>();
  if (content == nullptr)
    entry.rejectAsNot(expected);
  return *content;
}

} // namespace

bool Entry::boolean() const { return expect<bool>(*this, "true or false"); }

std::int64_t Entry::integer(std::int64_t least, std::int64_t greatest) const {
  const std::int64_t value = expect<std::int64_t>(*this, "a whole number");
  if (value < least)
    reject("{} is too small: the least is {}", value, least);
  if (value > greatest)
    reject("{} is too large: the most is {}", value, greatest);
  return value;
}

double Entry::number() const {
  const auto* whole = as<std::int64_t>();
  return whole != nullptr ? static_cast<double>(*whole) : expect<double>(*this, "a number");
}

const std::string& Entry::text() const { return expect<std::string>(*this, "a text in quotes"); }

std::size_t Entry::choice(std::string_view what, const std::vector<std::string>& names) const {
  const auto found = std::ranges::find(names, text());
  if (found == names.end())
    reject("unknown {} '{}'{}", what, text(), suggestionFor(text(), names));
  return found - names.begin();
}

fs::path Entry::path() const {
  fs::path named = (file->parent_path() / text()).lexically_normal();
  if (const auto objection =
          trusted ? std::nullopt : objectionToReading(named, file->parent_path()))
    rejectBecause(*objection);
  return named;
}

std::span<const Entry> Entry::items() const {
  const List* list = as<List>();
  return list != nullptr ? std::span(list->items) : std::span(this, 1);
}

std::vector<std::string> Entry::texts() const {
  std::vector<std::string> texts;
  for (const Entry& item : items())
    texts.push_back(item.text());
  return texts;
}

const std::vector<Entry>& Entry::members() const { return expect<Table>(*this, "a table").members; }

const Entry* Entry::find(std::string_view wanted) const {
  const auto found = std::ranges::find(members(), wanted, &Entry::key);
  return found == members().end() ? nullptr : &*found;
}

const Entry& Entry::require(std::string_view wanted) const {
  const Entry* member = find(wanted);
  if (member == nullptr)
    reject("'{}' is missing", wanted);
  return *member;
}

void Entry::allowOnly(const std::vector<std::string>& keys) const {
  for (const Entry& member : members())
    if (!llvm::is_contained(keys, member.key))
      member.reject("unknown key{}", suggestionFor(member.key, keys));
}

void Entry::rejectBecause(std::string_view cause) const {
  if (line == 0)
    fail(ExitStatus::BadInput, "{}: {}", file->string(), cause);
  fail(ExitStatus::BadInput, "{}:{}: {}: {}", file->string(), line, name, cause);
}

void Entry::rejectAsNot(std::string_view expected) const {
  reject("expected {}, not {}", expected, describe(*this));
}

Entry readToml(const fs::path& path, bool trusted) {
  Entry root{.file = std::make_shared<const fs::path>(path), .trusted = trusted};
  if (const auto objection = trusted ? std::nullopt : objectionToReading(path, path.parent_path()))
    fail(ExitStatus::BadInput, "{}", *objection);
  if (fs::is_other(path))
    root.reject("this is no plain file");
  if (fs::is_regular_file(path) && fs::file_size(path) > limits::caseFile.most)
    root.reject("{}; long buffers belong in data files", limits::caseFile.passed());
  std::string text = readFile(path);
  // TOML is UTF-8, but PowerShell saves UTF-16, and comments also come in Latin-1.
  if (const llvm::ArrayRef<char> bytes(text.data(), text.size());
      llvm::hasUTF16ByteOrderMark(bytes))
    if (std::string narrow; llvm::convertUTF16ToUTF8String(bytes, narrow))
      text = std::move(narrow);
  if (!llvm::json::isUTF8(text))
    text = llvm::json::fixUTF8(text);
  checkTomlSize(text, path);
  try {
    fill(root, toml::parse(text));
  } catch (const toml::parse_error& error) {
    fail(ExitStatus::BadInput, "{}:{}: {}{}", path.string(), error.source().begin.line,
         error.description(), adviceOn(error.description()));
  }
  return root;
}

std::string tomlString(std::string_view text) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value<std::string>(text),
                              toml::format_flags::allow_unicode_strings);
  return out.str();
}

std::string tomlKey(std::string_view key) {
  const bool bare =
      llvm::all_of(key, [](char c) { return llvm::isAlnum(c) || c == '_' || c == '-'; });
  return bare && !key.empty() ? std::string(key) : tomlString(key);
}

} // namespace cureduce
