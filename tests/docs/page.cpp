#include "tests/docs/page.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/StringSaver.h>

namespace cureduce {
namespace {

using llvm::StringRef;

/// As GitHub makes it.
std::string anchorOf(StringRef heading) {
  std::string anchor;
  for (const char letter : heading.ltrim('#').trim())
    if (letter == ' ')
      anchor += '-';
    else if (llvm::isAlnum(letter) || letter == '-' || letter == '_')
      anchor += llvm::toLower(letter);
  return anchor;
}

void readProse(StringRef prose, Page& page) {
  for (const StringRef line : llvm::split(prose, '\n'))
    if (line.starts_with('#'))
      page.anchors.insert(anchorOf(line));
  const llvm::Regex link(R"(\[[^]`]*(`[^`]*`[^]`]*)*\]\(([^) ]+)\))");
  for (llvm::SmallVector<StringRef> match; link.match(prose, &match);
       prose = prose.substr(match[0].end() - prose.begin()))
    page.links.push_back(match[2].str());
}

} // namespace

std::vector<std::vector<std::string>> ShellBlock::commands() const {
  std::vector<std::vector<std::string>> all;
  const std::string unbroken = llvm::join(llvm::split(script, "\\\n"), " ");
  for (const StringRef line : llvm::split(unbroken, '\n')) {
    llvm::BumpPtrAllocator memory;
    llvm::StringSaver saver(memory);
    llvm::SmallVector<const char*> words;
    llvm::cl::TokenizeGNUCommandLine(line.split('#').first, saver, words);
    all.emplace_back();
    for (const StringRef word : words)
      if (word == "&&" || word == "||" || word == "|" || word.starts_with('>'))
        all.emplace_back();
      else
        all.back().push_back(word.str());
  }
  std::erase(all, std::vector<std::string>());
  return all;
}

Page::Page(const fs::path& path) {
  const std::string text = readFile(path);
  bool inCode = false;
  bool afterShell = false;
  for (const StringRef part : llvm::split(text, "\n```")) {
    const auto [language, code] = part.split('\n');
    if (!inCode)
      readProse(part, *this);
    else if (language == "sh")
      blocks.push_back({code.str()});
    else if (language == "text" && afterShell)
      blocks.back().shownOutput = code;
    afterShell = inCode ? language == "sh" : afterShell && part.trim().empty();
    inCode = !inCode;
  }
}

std::vector<std::string> allPages() {
  std::set<std::string> pages{"README.md"};
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator("docs"))
    if (entry.is_regular_file())
      pages.insert(entry.path());
  return {pages.begin(), pages.end()};
}

} // namespace cureduce
