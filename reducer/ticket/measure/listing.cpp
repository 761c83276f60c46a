#include "reducer/ticket/measure/listing.h"

#include "reducer/patch/diff.h"
#include "toolkit/toolkit_parts.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace cureduce {
namespace {

using llvm::StringRef;

constexpr unsigned disassemblySeconds = 60;
constexpr std::ptrdiff_t mostLinesOfExactDiff = 50;

std::string singleSpaced(StringRef line) {
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(line, words);
  return llvm::join(words, " ");
}

/// An instruction is indented, and stands after its guard.
std::set<std::string> opcodesIn(StringRef listing) {
  std::set<std::string> opcodes;
  for (StringRef line : llvm::split(listing, '\n')) {
    if (!line.consume_front("  ") || !line.ends_with(';'))
      continue;
    if (line.starts_with('@'))
      line = line.split(' ').second;
    if (!line.empty() && llvm::isAlpha(line.front()))
      opcodes.insert(line.substr(0, line.find_first_of(" ;")).str());
  }
  return opcodes;
}

/// One instruction more renumbers all later registers and labels, and a type renames the kernel.
std::string withoutNumbering(std::string_view listing) {
  static const llvm::Regex numbered(
      R"(%[a-z]+<?[0-9]+|U?[RP][0-9]+(\.reuse)?|[$.]L_[A-Za-z0-9_]+|_Z[A-Za-z0-9_]+)");
  std::string masked;
  for (StringRef rest = listing; !rest.empty(); rest = rest.split('\n').second) {
    std::string line = rest.split('\n').first.str();
    while (numbered.match(line))
      line = numbered.sub("#", line);
    masked += line + "\n";
  }
  return masked;
}

std::set<std::string> without(std::set<std::string> all, const std::set<std::string>& unwanted) {
  std::erase_if(all, [&](const std::string& each) { return unwanted.contains(each); });
  return all;
}

std::string disassemble(const std::string& program, const Blob& cubin) {
  const TemporaryFolder folder;
  writeFile(folder.path() / "kernel.cubin", asText(cubin.bytes()));
  const CommandResult result =
      runCommand({program, "-c", "kernel.cubin"}, folder.path(), disassemblySeconds);
  return result.status == 0 ? plainSass(result.output) : "";
}

} // namespace

Listing listingOf(Tools& tools, const Case& kernelCase, const Build& build) {
  const Trial trial(tools, kernelCase, std::nullopt);
  if (const auto disassembler = nvdisasmOf(build.toolkit))
    if (const Module module = trial.compile(build, Device::Gpu).module; !module.cubin.empty())
      return {plainPtx(module.ptx), disassemble(*disassembler, module.cubin)};
  return {plainPtx(trial.compile(build, Device::Emulator).module.ptx)};
}

std::string plainPtx(std::string_view ptx) {
  std::string plain;
  for (const StringRef line : llvm::split(StringRef(ptx).split("\t.section").first, '\n')) {
    const std::string code = singleSpaced(line.split("//").first);
    if (!code.empty() && !code.starts_with(".file ") && !code.starts_with(".loc ") &&
        code.find("cureduce_symbols") == std::string::npos)
      plain += (llvm::isSpace(line.front()) ? "  " : "") + code + "\n";
  }
  return plain;
}

std::string plainSass(std::string_view disassembly) {
  std::string plain;
  for (const StringRef line : llvm::split(disassembly, '\n')) {
    const std::string code = singleSpaced(line.split("*/").second);
    if (line.ltrim().starts_with("/*") && !code.empty() && !code.starts_with("NOP"))
      plain += "  " + StringRef(code).rtrim(" ;").str() + ";\n";
    else if (line.ends_with(':') && !line.starts_with(".text"))
      plain += line.str() + "\n";
  }
  return plain;
}

CodeDifference differenceOf(std::string_view failing, std::string_view passing) {
  const std::set<std::string> own = opcodesIn(failing);
  if (failing.empty() || passing.empty())
    return {.failing = own};
  const std::set<std::string> other = opcodesIn(passing);
  // Only the exact diff reads as code on both sides, so it is taken where it is short.
  const std::string exact = unifiedDiff(failing, passing);
  const std::string essential = std::ranges::count(exact, '\n') <= mostLinesOfExactDiff
                                    ? ""
                                    : unifiedDiff(failing, passing, 2, withoutNumbering);
  return {essential.empty() ? exact : essential, without(own, other), without(other, own), own,
          !essential.empty()};
}

} // namespace cureduce
