#include "frontend/ptx/ptx_source.h"

#include "frontend/symbols.h"
#include "support/error.h"
#include "support/limits.h"
#include "support/spelling.h"
#include "toolkit/arch.h"

#include <llvm/ADT/StringExtras.h>

namespace cureduce {
namespace {

using ptx::Item;
using LineKind = ptx::Statement::Kind;

/// The text between the first quotes.
llvm::StringRef quotedIn(llvm::StringRef text) { return text.split('"').second.split('"').first; }

/// Debug sections spell folders and names as numbers, a byte at a time. Each such text that holds a
/// `/` is crossed out, and keeps its length.
void crossOutPaths(std::vector<std::string>& lines) {
  std::vector<std::pair<std::string*, std::vector<unsigned>>> run;
  std::string text;
  const auto endRun = [&] {
    for (auto& [line, bytes] : run)
      if (text.find('/') != std::string::npos && text.size() > 2) {
        std::ranges::replace_if(bytes, [](unsigned byte) { return byte >= ' '; }, 'x');
        *line = fmt::format(".b8 {}", fmt::join(bytes, ", "));
      }
    run.clear();
    text.clear();
  };
  for (std::string& line : lines) {
    llvm::StringRef rest = line;
    std::vector<unsigned> bytes;
    if (rest.consume_front(".b8"))
      for (const llvm::StringRef number : llvm::split(rest, ','))
        number.trim().getAsInteger(0, bytes.emplace_back());
    const bool ends = bytes.empty() || bytes.back() < ' ';
    text.append(bytes.begin(), bytes.end());
    if (!bytes.empty())
      run.emplace_back(&line, std::move(bytes));
    if (ends)
      endRun();
  }
}

class Reprinter {
public:
  Reprinter(std::string_view text, const std::string& file)
      : counted_(text.data()), source_{.files = {file}} {}

  Source print(const std::vector<Item>& items) && {
    for (const Item& item : items)
      if (ptx::Lexer lexer(item.text); lexer.accept(".file"))
        fileNames_[ptx::readCount(lexer)] = quotedIn(item.text);
    for (const Item& item : items)
      print(item);
    return std::move(source_);
  }

private:
  /// `place` is in the user's text, after all places before it.
  void add(const char* place, std::string_view text, unsigned depth = 0) {
    line_ += std::count(std::exchange(counted_, place), place, '\n');
    source_.origins.push_back({static_cast<std::uint32_t>(source_.text.size()), 0, line_});
    source_.text.append(std::size_t{2} * depth, ' ').append(text) += '\n';
  }

  void print(const Item& item) {
    const char* start = item.text.data();
    if (item.kind == Item::Kind::File) {
      const auto [head, rest] = llvm::StringRef(item.text).split('"');
      add(start, fmt::format("{} \"{}\"", ptx::plainTextOf(head),
                             fs::path(rest.split('"').first.str()).filename().string()));
    } else if (item.kind == Item::Kind::Section) {
      std::vector<std::string> lines;
      for (const llvm::StringRef line : llvm::split(item.text, '\n'))
        if (std::string plain = ptx::plainTextOf(line); !plain.empty())
          lines.push_back(std::move(plain));
      crossOutPaths(lines);
      add(start, llvm::join(lines, "\n"));
    } else if (item.body.empty()) {
      add(start, ptx::plainTextOf(item.text));
    } else {
      printHead(item);
      printBody(item.body);
    }
  }

  void printHead(const Item& function) {
    const std::string_view name(function.text.begin(), function.parameterList.begin());
    add(name.begin(), "\n" + ptx::plainTextOf(name) + "(");
    for (const auto& [text, declaration] : function.parameters)
      add(text.begin(),
          ptx::plainTextOf(text) + (&text == &function.parameters.back().text ? "" : ","), 1);
    add(counted_, ")");
    for (const std::string_view tuning : function.tunings)
      add(tuning.begin(), ptx::plainTextOf(tuning));
  }

  void printBody(const std::vector<ptx::Line>& body) {
    unsigned depth = 0;
    for (const ptx::Line& line : body) {
      depth -= line.kind == LineKind::Close;
      add(line.text.begin(), ptx::plainTextOf(line.text), line.kind == LineKind::Label ? 0 : depth);
      if (depth == 0 || !line.positions.empty())
        source_.compiledFrom[line_] = placeAmong(line.positions);
      depth += line.kind == LineKind::Open;
    }
  }

  /// Code of an installed library counts as the call that it was inlined at.
  Place placeAmong(llvm::ArrayRef<ptx::SourcePosition> positions) {
    Place place;
    for (const ptx::SourcePosition& position : positions) {
      place = {fileNames_[position.file], position.line};
      if (place.file.find("-packages/") == std::string::npos)
        break;
    }
    return place;
  }

  const char* counted_;
  std::uint32_t line_ = 1;
  Source source_;
  std::map<std::uint64_t, std::string> fileNames_;
};

std::string targetOf(const std::vector<Item>& items) {
  for (const Item& item : items)
    if (ptx::Lexer lexer(item.text); lexer.accept(".target"))
      return std::string(lexer.take());
  throw ptx::Unreadable("PTX with no `.target`");
}

} // namespace

const Item& kernelAmong(const std::vector<Item>& items, const std::string& name) {
  std::vector<const Item*> kernels;
  std::vector<std::string> names;
  for (const Item& item : items)
    if (item.kind == Item::Kind::Kernel && !item.body.empty()) {
      if (item.name == name)
        return item;
      const std::string plain = kernelNameOf(names.emplace_back(item.name));
      if (name.empty() || plain == name || plain.substr(0, plain.find_first_of("<[")) == name)
        kernels.push_back(&item);
    }
  if (names.empty())
    fail(ExitStatus::BadInput, "the source defines no kernel (an `.entry`)");
  if (kernels.empty())
    fail(ExitStatus::BadInput, "the source has no kernel `{}`{}", name, suggestionFor(name, names));
  if (kernels.size() > 1)
    fail(ExitStatus::BadInput,
         "the source has {} kernels; name one with `kernel` in the case file, or with --kernel for "
         "`init`: `{}`",
         names.size(), fmt::join(names, "`, `"));
  return *kernels.front();
}

Case stepZeroOfPtx(const fs::path& sourcePath, Case outline) {
  std::error_code reportedOnReading;
  if (const std::uintmax_t size = fs::file_size(sourcePath, reportedOnReading); !reportedOnReading)
    limits::sourceFile.enforce(size, sourcePath.string());
  const std::string content = readFile(sourcePath);
  llvm::StringRef text = content;
  text.consume_front("\xEF\xBB\xBF");
  const std::vector<Item> items = ptx::readListing(text);
  outline.kernel = kernelAmong(items, outline.kernel).name;
  if (outline.compile.arch.empty())
    outline.compile.arch = targetOf(items);
  outline.source = Reprinter(text, fs::absolute(sourcePath).lexically_normal()).print(items);
  return outline;
}

} // namespace cureduce
