#include "frontend/step_zero/flatten/recorder.h"

#include <llvm/Support/ConvertUTF.h>

namespace cureduce::frontend {
namespace {

/// Each word of a line holds a copy.
constexpr std::size_t deepestIndent = 120;

/// A literal with the same value whose text is UTF-8 with plain line ends.
std::string portableLiteral(std::string text) {
  std::erase(text, '\r');
  const auto* start = reinterpret_cast<const llvm::UTF8*>(text.data());
  const bool isRaw = text.find("R\"") < text.find('"');
  if (isRaw || llvm::isLegalUTF8String(&start, start + text.size()) != 0)
    return text;
  std::string escaped;
  for (const char character : text)
    escaped += llvm::isASCII(character) ? std::string(1, character)
                                        : fmt::format("\\{:o}", std::uint8_t(character));
  return escaped;
}

} // namespace

std::string displayPath(const fs::path& path) {
  std::error_code ignored;
  const fs::path real = fs::weakly_canonical(path, ignored);
  const fs::path relative = real.lexically_relative(fs::current_path(ignored));
  return relative.empty() || *relative.begin() == ".." ? real : relative;
}

Recorder::Recorder(const clang::Preprocessor& preprocessor, Program& program)
    : preprocessor_(preprocessor), sources_(preprocessor.getSourceManager()),
      concatenation_(preprocessor), program_(program) {}

void Recorder::addToken(const clang::Token& token) {
  Word word = wordAt(token.getLocation());
  word.text = preprocessor_.getSpelling(token);
  if (token.isLiteral())
    word.text = portableLiteral(std::move(word.text));
  if (word.gap == Word::Gap::None &&
      (token.hasLeadingSpace() || token.isAtStartOfLine() ||
       concatenation_.AvoidConcat(beforePrevious_, previous_, token)))
    word.gap = Word::Gap::Space;
  if (token.getLocation().isFileID())
    line_ += std::ranges::count(word.text, '\n');
  program_.words.push_back(std::move(word));
  beforePrevious_ = std::exchange(previous_, token);
}

void Recorder::addDirective(Word::Kind kind, std::string text, clang::SourceLocation location) {
  Word& word = program_.words.emplace_back(wordAt(location));
  word.kind = kind;
  word.text = std::move(text);
}

void Recorder::addInclusion(const std::string& header, clang::SourceLocation location) {
  addDirective(Word::Kind::Include, fmt::format("#include <{}>", header), location);
  program_.inclusions.try_emplace(header, program_.words.back());
}

std::string Recorder::join(llvm::ArrayRef<clang::Token> tokens) const {
  std::string text;
  clang::Token previous{};
  for (const clang::Token& token : tokens) {
    if (!text.empty() &&
        (token.hasLeadingSpace() || concatenation_.AvoidConcat({}, previous, token)))
      text += ' ';
    text += preprocessor_.getSpelling(token);
    previous = token;
  }
  return text;
}

Word Recorder::wordAt(clang::SourceLocation location) {
  const auto [file, offset] = sources_.getDecomposedLoc(sources_.getFileLoc(location));
  const std::uint32_t line = sources_.getLineNumber(file, offset);
  Word::Gap gap = Word::Gap::None;
  // A macro may use its arguments in any order, so lines only ever advance.
  if (file != file_ || line > line_) {
    const auto textOf = [&](std::uint32_t number) {
      const std::uint32_t start =
          sources_.getFileOffset(sources_.translateLineCol(file, number, 1));
      llvm::StringRef text = sources_.getBufferData(file).substr(start);
      text.consume_front("\xEF\xBB\xBF");
      return text.take_until([](char character) { return character == '\n' || character == '\r'; });
    };
    gap = file == file_ ? Word::Gap::Line : Word::Gap::BlankLine;
    for (std::uint32_t between = line_ + 1; between < line && gap == Word::Gap::Line; ++between)
      if (textOf(between).trim().empty())
        gap = Word::Gap::BlankLine;
    indent_ = textOf(line).take_front(deepestIndent).take_while(llvm::isSpace);
    file_ = file;
    line_ = line;
  }
  return {.gap = gap, .indent = indent_, .file = indexOf(file), .line = line_};
}

std::uint32_t Recorder::indexOf(clang::FileID file) {
  const auto [entry, isNew] = fileIndices_.try_emplace(file);
  if (isNew) {
    const std::string path =
        displayPath(sources_.getBufferName(sources_.getLocForStartOfFile(file)).str());
    entry->second = std::ranges::find(program_.files, path) - program_.files.begin();
    if (entry->second == program_.files.size())
      program_.files.push_back(path);
  }
  return entry->second;
}

} // namespace cureduce::frontend
