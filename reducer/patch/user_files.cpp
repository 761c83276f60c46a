#include "reducer/patch/user_files.h"

#include "frontend/tokens.h"
#include "reducer/patch/diff.h"
#include "reducer/patch/installed.h"
#include "support/shell.h"

#include <llvm/ADT/StringExtras.h>

namespace cureduce {
namespace {

/// The tokens that begin in the stretch of `source` that one origin covers.
std::span<const Range> tokensFrom(const Source& source, std::span<const Range> tokens,
                                  std::size_t origin) {
  const auto firstFrom = [&](std::size_t index) {
    return index >= source.origins.size()
               ? tokens.end()
               : std::ranges::lower_bound(tokens, source.origins[index].offset, {}, &Range::begin);
  };
  return {firstFrom(origin), firstFrom(origin + 1)};
}

fs::path commonFolderOf(const fs::path& first, const fs::path& second) {
  const auto end = std::mismatch(first.begin(), first.end(), second.begin(), second.end()).first;
  return std::accumulate(first.begin(), end, fs::path(), std::divides());
}

/// A new declaration must not come between another one and its comment.
std::uint32_t aboveComments(llvm::StringRef text, std::uint32_t lineStart) {
  while (text.take_front(lineStart).ends_with('\n')) {
    const std::size_t previous = text.take_front(lineStart - 1).rfind('\n') + 1;
    if (!text.substr(previous).starts_with("//"))
      break;
    lineStart = previous;
  }
  return lineStart;
}

bool insertsWholeLines(const Replacement& replacement) {
  const auto* text =
      replacement.pieces.empty() ? nullptr : std::get_if<std::string>(&replacement.pieces.back());
  return replacement.range.empty() && text && text->ends_with('\n') && !text->starts_with('#');
}

/// A comment at the end of a line belongs to that line.
std::uint32_t afterComment(llvm::StringRef text, std::uint32_t offset) {
  const llvm::StringRef rest = text.substr(offset).split('\n').first.rtrim('\r');
  const llvm::StringRef comment = rest.trim();
  const bool isComment = (comment.starts_with("//") && !comment.ends_with('\\')) ||
                         (comment.starts_with("/*") && comment.find("*/") + 2 == comment.size());
  return comment.empty() || isComment ? offset + rest.size() : offset;
}

bool insertsNextLine(const Replacement& replacement) {
  const auto* text =
      replacement.pieces.empty() ? nullptr : std::get_if<std::string>(&replacement.pieces.front());
  return replacement.range.empty() && text && text->starts_with('\n') && !text->ends_with('\n');
}

std::string withLineEndsOf(std::string_view file, llvm::StringRef text) {
  return llvm::join(llvm::split(text, '\n'), file.find("\r\n") == file.npos ? "\n" : "\r\n");
}

} // namespace

UserFiles::UserFiles(const Source& source, const std::vector<fs::path>& systemFolders)
    : source_(source), tokens_(tokensOf(source.text)) {
  for (const std::string& name : source.files) {
    const fs::path path = fs::weakly_canonical(fs::absolute(name));
    // The stand-ins for standard headers come from no file. No edit is carried into an empty text.
    const bool isUsers =
        fs::is_regular_file(path) &&
        !isInstalled(path, files_.empty() ? path : files_.front().path, systemFolders);
    std::string text = isUsers ? readFile(path) : "";
    std::vector<Range> tokens = tokensOf(text);
    files_.push_back({path, Source::verbatim(std::move(text)), std::move(tokens)});
  }
}

/// A line differs from the user's only where macros were, so its start and its end are the same.
std::optional<UserFiles::Spot> UserFiles::carry(Range token, std::uint32_t Range::* side) const {
  const auto next = std::ranges::upper_bound(source_.origins, token.begin, {}, &Origin::offset);
  if (next == source_.origins.begin())
    return std::nullopt;
  const Origin& origin = *std::prev(next);
  const File& file = files_[origin.file];
  const auto own = tokensFrom(source_, tokens_, &origin - source_.origins.data());
  const auto users = tokensFrom(file.content, file.tokens, origin.line - 1);
  if (users.empty())
    return std::nullopt;

  const auto alike = [&](Range first, Range second) {
    return source_.slice(first) == file.content.slice(second);
  };
  const std::ptrdiff_t head =
      std::mismatch(own.begin(), own.end(), users.begin(), users.end(), alike).first - own.begin();
  const std::ptrdiff_t tail =
      std::mismatch(own.rbegin(), own.rend(), users.rbegin(), users.rend(), alike).first -
      own.rbegin();
  const std::ptrdiff_t before = std::ranges::find(own, token) - own.begin();
  const std::ptrdiff_t after = std::ssize(own) - before - 1;
  // The outer side of a macro's first or last token is that of the macro itself.
  const bool isBegin = side == &Range::begin;
  if (before < std::min(head + (isBegin ? 1 : 0), std::ssize(users)))
    return Spot{origin.file, users[before].*side};
  if (after < std::min(tail + (isBegin ? 0 : 1), std::ssize(users)))
    return Spot{origin.file, users[users.size() - after - 1].*side};
  return std::nullopt;
}

std::optional<std::pair<std::uint32_t, Range>> UserFiles::carry(Range range) const {
  const auto first = std::ranges::lower_bound(tokens_, range.begin, {}, &Range::begin);
  const auto last = std::ranges::lower_bound(tokens_, range.end, {}, &Range::end);
  if (first == tokens_.end() || last == tokens_.end())
    return std::nullopt;
  // What is inserted right after a token stays with it, and not with the next.
  const bool trails = range.empty() && last->end == range.end && first->begin != range.begin;
  const std::optional<Spot> begin =
      trails ? carry(*last, &Range::end) : carry(*first, &Range::begin);
  const std::optional<Spot> end = range.empty() ? begin : carry(*last, &Range::end);
  if (!begin || !end || begin->file != end->file || begin->offset > end->offset)
    return std::nullopt;
  return std::pair(begin->file, Range{begin->offset, end->offset});
}

std::optional<std::map<std::uint32_t, Edit>> UserFiles::carry(const Edit& edit) const {
  std::map<std::uint32_t, Edit> byFile;
  for (Replacement replacement : edit.replacements) {
    auto target = carry(replacement.range);
    if (!target)
      return std::nullopt;
    const std::string& content = files_[target->first].content.text;
    if (Range& range = target->second; insertsWholeLines(replacement))
      range.begin = range.end = aboveComments(content, range.begin);
    else if (insertsNextLine(replacement))
      range.begin = range.end = afterComment(content, range.begin);
    for (Piece& piece : replacement.pieces) {
      if (const auto* text = std::get_if<std::string>(&piece))
        piece = withLineEndsOf(content, *text);
      else if (const auto copied = carry(std::get<Range>(piece));
               copied && copied->first == target->first)
        piece = copied->second;
      else
        return std::nullopt;
    }
    byFile[target->first].replace(target->second, std::move(replacement.pieces));
  }
  return byFile;
}

Files UserFiles::edited(std::span<const Edit* const> edits) const {
  std::deque<Edit> carried;
  std::map<std::uint32_t, std::vector<const Edit*>> byFile;
  for (const Edit* edit : edits) {
    const std::map<std::uint32_t, Edit> parts = carry(*edit).value();
    for (const auto& [file, part] : parts)
      if (std::ranges::none_of(byFile[file], [&](auto* other) { return conflict(part, *other); }))
        byFile[file].push_back(&carried.emplace_back(part));
  }
  Files contents;
  for (const auto& [file, parts] : byFile)
    contents[files_[file].path] = applyEdits({files_[file].content}, parts).source.text;
  return contents;
}

std::string UserFiles::patchTo(const Files& edited) const {
  fs::path folder = files_.front().path.parent_path();
  for (const auto& [path, content] : edited)
    folder = commonFolderOf(folder, path);
  std::string patch = fmt::format("Apply with `git apply` in {}\n\n", shellLine({folder}));
  for (const auto& [path, content] : edited) {
    const File& file = *std::ranges::find(files_, fs::path(path), &File::path);
    // Git ends a name at a tab, so one with spaces needs no quotes.
    patch +=
        fmt::format("--- a/{0}\t\n+++ b/{0}\t\n{1}", file.path.lexically_relative(folder).string(),
                    unifiedDiff(file.content.text, content));
  }
  return patch;
}

} // namespace cureduce
