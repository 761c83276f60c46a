// Reads a command line as nvcc does, and writes each flag in one spelling.

#include "support/allowed_paths.h"
#include "support/error.h"
#include "support/limits.h"
#include "support/shell.h"
#include "support/spelling.h"
#include "toolkit/flags/host.h"
#include "toolkit/flags/table.h"
#include "toolkit/flags/targets.h"

#include <deque>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace cureduce {
namespace {

using llvm::StringRef;
using Takes = FlagOption::Takes;
using Use = FlagOption::Use;

std::vector<std::string> partsOf(StringRef text, StringRef separators) {
  llvm::SmallVector<StringRef> parts;
  llvm::SplitString(text, parts, separators);
  return {parts.begin(), parts.end()};
}

[[noreturn]] void rejectUnknown(StringRef word) {
  std::vector<std::string> known = namesOf(flagOptions());
  for (const FlagOption& option : flagOptions())
    if (!option.alias.empty())
      known.emplace_back(option.alias);
  fail(ExitStatus::BadInput, "unknown compiler flag '{}'{}", word.str(),
       suggestionFor(word.split('=').first, known));
}

/// A space parts words only in an item with several flags, as a path or a macro may hold one.
std::vector<std::string> wordsOf(const std::string& item) {
  static const llvm::Regex anotherFlag("[[:space:]]-[-A-Za-z]|^-[^ =]+ +[\"']");
  return anotherFlag.match(item) ? shellWords(item) : std::vector{StringRef(item).trim().str()};
}

bool isProgramOrInput(StringRef word) {
  static const llvm::Regex pattern(R"(^[^-].*\.(cu|c|cc|cpp|cxx|o|a|so[.0-9]*)$|^([^-].*)?nvcc$)");
  return word.empty() || pattern.match(word);
}

/// nvcc parts `-DA=1,B` at each comma outside quotes that has no `\` before it. Where that leaves
/// nonsense, as within brackets or before a number, the comma belongs to the value, as for NVRTC.
std::vector<std::string> macrosIn(StringRef list) {
  static const llvm::Regex macro("^[A-Za-z_][A-Za-z_0-9]*($|[=,(])");
  std::vector<std::string> macros(1);
  int depth = 0;
  bool inQuotes = false;
  for (const auto [index, character] : llvm::enumerate(list)) {
    const bool isEscaped = index > 0 && list[index - 1] == '\\';
    const StringRef rest = list.drop_front(index + 1);
    if (character == '"' && !isEscaped)
      inQuotes = !inQuotes;
    else if (!inQuotes && (StringRef("({[").contains(character) ||
                           (character == '<' && rest.take_front(1000).contains('>'))))
      ++depth;
    else if (!inQuotes && StringRef(")}]>").contains(character))
      depth = std::max(depth - 1, 0);
    if (character == ',' && !isEscaped && !inQuotes && depth == 0 &&
        macro.match(rest.take_front(1000)))
      macros.emplace_back();
    else
      macros.back() += character;
  }
  return macros;
}

/// The words that the shell makes of `-Xcompiler`'s value.
std::vector<std::string> hostWordsIn(StringRef value) {
  std::string line;
  bool inQuotes = false;
  for (const char character : value) {
    inQuotes ^= character == '"';
    line += character == ',' && !inQuotes && !line.ends_with('\\') ? ' ' : character;
  }
  std::vector<std::string> words;
  for (const std::string& word : shellWords(line))
    // Quotes that were meant for the user's own shell.
    for (const std::string& part : wordsOf(word))
      words.push_back(part.starts_with("-D") ? llvm::join(llvm::split(part, ','), "\\,") : part);
  return words;
}

class Normalizer {
public:
  Normalizer(fs::path folder, bool trusted) : folder_(std::move(folder)), trusted_(trusted) {}

  Flags run(const std::vector<std::string>& items) {
    for (const std::string& item : items) {
      limits::flagBytes.enforce(bytes_ += item.size(), "the flags");
      llvm::append_range(words_, wordsOf(item));
    }
    while (!words_.empty())
      takeFlag();
    if (firstUnknown_ && !forwardsUnknown_)
      rejectUnknown(*firstUnknown_);

    // nvcc puts the host compiler's flags first, so that its own override them.
    const Flags own = std::exchange(flags_, {});
    for (const std::string& word : visibleToDeviceCode(hostWords_)) {
      const Flag flag = *parseFlag(word);
      if (flag.option->use == Use::Host)
        appendFlag(flags_, word);
      else if (!flag.value.value_or("").empty())
        apply(*flag.option, *flag.value);
    }
    llvm::append_range(flags_, own);
    llvm::append_range(flags_, normalizeTargets(archs_));
    return flags_;
  }

private:
  std::string takeWord() {
    std::string word = std::move(words_.front());
    words_.pop_front();
    return word;
  }

  void takeFlag() {
    const std::string word = takeWord();
    std::optional<Flag> flag = parseFlag(word);
    if (!flag) {
      takeUnknown(word);
      return;
    }
    const FlagOption& option = *flag->option;
    if (option.takes == Takes::Nothing && flag->value)
      fail(ExitStatus::BadInput, "the compiler flag {} takes no value", option.name);
    if (option.takes != Takes::Nothing && !flag->value && !words_.empty())
      flag->value = takeWord();
    if (option.takes != Takes::Nothing && flag->value.value_or("").empty())
      fail(ExitStatus::BadInput, "the compiler flag {} needs a value", option.name);
    apply(option, flag->value.value_or(""));
  }

  void takeUnknown(const std::string& word) {
    if (isProgramOrInput(word))
      return;
    if (!word.starts_with("-") && !firstUnknown_)
      rejectUnknown(word);
    if (!word.starts_with("-"))
      return;
    if (!looksLikeHostFlag(word) && !firstUnknown_)
      firstUnknown_ = word;
    hostWords_.push_back(word);
    if (llvm::is_contained({"-iquote", "-idirafter", "--param"}, word) && !words_.empty())
      hostWords_.push_back(takeWord());
  }

  void apply(const FlagOption& option, const std::string& value) {
    switch (option.use) {
    case Use::Refused:
      fail(ExitStatus::BadInput, "the compiler flag {} is not supported", option.name);
    case Use::Ignored:
      return;
    case Use::Forward:
      forwardsUnknown_ = true;
      return;
    case Use::Shorthand:
      words_.emplace_front(option.choices);
      return;
    case Use::Arch:
      return addArch(option, value);
    case Use::OptionsFile:
      for (const std::string& path : pathsIn(value) | std::views::reverse)
        readOptionsFile(folder_ / path);
      return;
    default:
      return addValues(option, value);
    }
  }

  void addArch(const FlagOption& option, const std::string& value) {
    if (option.name == "-arch")
      archs_.arch = value;
    else
      (option.name == "-code" ? archs_.codes : archs_.gencodes).push_back(value);
  }

  void addValues(const FlagOption& option, const std::string& value) {
    if (option.name == "-Xcompiler") {
      llvm::append_range(hostWords_, hostWordsIn(value));
    } else if (option.takes == Takes::Options) {
      for (const std::string& part : partsOf(value, ",\"' "))
        if (part != "-v" && part != "--verbose" && !StringRef(part).ltrim('-').starts_with("warn-"))
          add(option, part);
    } else if (option.takes == Takes::Macros) {
      for (const std::string& macro : macrosIn(value))
        add(option, macro);
    } else if (option.takes == Takes::Paths) {
      for (const std::string& path : pathsIn(value))
        add(option, resolved(option, path));
    } else {
      add(option, option.name == "-ccbin" && StringRef(value).contains('/')
                      ? resolved(option, value)
                      : value);
    }
  }

  void add(const FlagOption& option, const std::string& value) {
    const std::vector<std::string> choices = partsOf(option.choices, "|");
    if (!choices.empty() && !llvm::is_contained(choices, value))
      fail(ExitStatus::BadInput, "the compiler flag {} cannot be '{}'{}", option.name, value,
           suggestionFor(value, choices));
    if (llvm::is_contained({"--maxrregcount", "-O"}, option.name) &&
        !llvm::all_of(value, llvm::isDigit) &&
        (option.name == "-O" || !llvm::is_contained({"archmax", "archmin"}, value)))
      fail(ExitStatus::BadInput, "the compiler flag {} takes a number", option.name);
    const bool joined = value.empty() || option.name.size() == 2;
    appendFlag(flags_, fmt::format("{}{}{}", option.name, joined ? "" : "=", value));
  }

  /// A comma parts paths, unless it is in the name of a folder that exists.
  std::vector<std::string> pathsIn(StringRef list) const {
    const StringRef throughCommas = list.take_front(list.find('/', list.rfind(',')));
    std::error_code absent;
    if (fs::exists(folder_ / throughCommas.str(), absent))
      return {list.str()};
    return partsOf(list, ",");
  }

  std::string resolved(const FlagOption& option, const std::string& path) const {
    const fs::path absolute = fs::absolute(folder_ / path).lexically_normal();
    // A header that is not here may still be on the include path.
    return option.name == "-include" && !fs::exists(absolute) ? path : absolute.string();
  }

  /// Its words take its place. The limit on all bytes also ends a file that names itself.
  void readOptionsFile(const fs::path& path) {
    if (const auto objection = trusted_ ? std::nullopt : objectionToReading(path, folder_))
      fail(ExitStatus::BadInput, "{}", *objection);
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    if (error)
      fail(ExitStatus::BadInput, "cannot read the options file {}: {}", path.string(),
           error.message());
    limits::flagBytes.enforce(bytes_ += size, "the flags");
    const std::vector<std::string> words = shellWords(readFile(path));
    words_.insert(words_.begin(), words.begin(), words.end());
  }

  const fs::path folder_;
  const bool trusted_;
  std::uint64_t bytes_ = 0;
  std::deque<std::string> words_;
  std::vector<std::string> hostWords_;
  std::optional<std::string> firstUnknown_;
  bool forwardsUnknown_ = false;
  ArchOptions archs_;
  Flags flags_;
};

} // namespace

Flags normalizeFlags(const std::vector<std::string>& words, const fs::path& folder, bool trusted) {
  return Normalizer(folder, trusted).run(words);
}

} // namespace cureduce
