#include "kernel/case_file/settings_reader.h"

#include "support/duration.h"
#include "support/limits.h"
#include "support/shell.h"
#include "toolkit/arch.h"
#include "toolkit/ptxas.h"

#include <cmath>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace cureduce {
namespace {

// In the order of the enumerators.
const std::vector<std::string> compilerNames{"auto", "nvrtc", "nvcc", "ptxas"};
const std::vector<std::string> kindNames{"reference", "differential", "compiler-crash", "script",
                                         "undefined"};

const std::map<std::string, std::vector<std::string>> keysByTable{
    {"", {"source", "kernel", "launch", "compile", "args", "globals", "oracle"}},
    {"launch",
     {"grid", "block", "shared_bytes", "cooperative", "cluster", "stack_bytes", "heap_bytes",
      "earlier_writes"}},
    {"compile", {"compiler", "arch", "flags", "ptxas", "framework"}},
    {"oracle",
     {"kind", "allow", "expected", "outputs", "abs_tol", "rel_tol", "runs", "other_flags",
      "other_toolkit", "match", "command", "timeout", "expected_command"}}};

/// The keys that only some kinds of oracle take.
const std::map<std::string, std::vector<std::string>> kindsByKey{
    {"outputs", {"reference", "differential"}},
    {"abs_tol", {"reference", "differential"}},
    {"rel_tol", {"reference", "differential"}},
    {"runs", {"reference", "differential"}},
    {"other_flags", {"differential"}},
    {"other_toolkit", {"differential"}},
    {"match", {"compiler-crash"}},
    {"command", {"script"}},
    {"expected_command", {"reference"}},
    {"timeout", {"script", "reference"}}};

fs::path folderOf(const Entry& entry) { return fs::absolute(*entry.file).parent_path(); }

std::uint32_t readCount(const Entry& entry, std::int64_t least, const Limit& limit) {
  const std::uint64_t count = entry.integer(least);
  if (count > limit.most)
    entry.reject("{} is {}", count, limit.passed());
  return count;
}

Dim3 readDim3(const Entry& entry, const std::array<Limit, 3>& largest) {
  const std::span<const Entry> items = entry.items();
  if (items.empty() || items.size() > 3)
    entry.reject("expected one to three numbers, not {}", items.size());
  const auto extent = [&](std::size_t axis) {
    return axis < items.size() ? readCount(items[axis], 1, largest[axis]) : 1;
  };
  return {extent(0), extent(1), extent(2)};
}

Flags readFlags(const Entry& entry, const Compile& compile) {
  const std::vector<std::string> words = entry.texts();
  return entry.blame([&] {
    return compile.isPtx() ? normalizePtxasFlags(words)
                           : normalizeFlags(words, folderOf(entry), entry.trusted);
  });
}

double readAmount(const Entry& entry) {
  if (!std::isfinite(entry.number()) || entry.number() < 0)
    entry.rejectAsNot("a finite number that is not negative");
  return entry.number();
}

double readTimeout(const Entry& entry) {
  const auto* text = entry.as<std::string>();
  const double seconds =
      text != nullptr ? entry.blame([&] { return secondsIn(*text); }) : readAmount(entry);
  if (seconds == 0)
    entry.reject("the command needs some time to run");
  return seconds;
}

std::string readPattern(const Entry& entry) {
  if (std::string problem; !llvm::Regex(entry.text()).isValid(problem))
    entry.reject("this is no regular expression: {}", problem);
  return entry.text();
}

/// The command runs in another folder, so a script beside the case file gets its full path, both
/// as the program and as the first argument of an interpreter.
std::string readCommand(const Entry& entry) {
  std::string command =
      entry.as<Entry::List>() != nullptr ? shellLine(entry.texts()) : entry.text();
  if (llvm::StringRef(command).trim().empty())
    entry.reject("the command is empty");

  static const llvm::Regex firstWords(
      R"(^ *('[^']*'|"[^"]*"|[^ ;&|]+) *('[^']*'|"[^"]*"|[^ ;&|]*))");
  llvm::SmallVector<llvm::StringRef> groups;
  if (!firstWords.match(command, &groups))
    return command;
  for (const llvm::StringRef word : llvm::drop_begin(groups)) {
    const fs::path script = (folderOf(entry) / word.trim("'\"").str()).lexically_normal();
    const bool ofCandidate =
        llvm::is_contained({".cu", ".ptx", ".toml", ".bin"}, script.extension().string());
    if (std::error_code ignored; !ofCandidate && fs::is_regular_file(script, ignored))
      return command.replace(word.data() - command.data(), word.size(),
                             shellLine({script.string()}));
  }
  return command;
}

std::vector<FindingKind> readAllowed(const Entry& list) {
  const std::vector<std::string_view> names = findingKindNames();
  std::vector<FindingKind> kinds;
  for (const Entry& item : list.items())
    kinds.push_back(
        *findingKindNamed(names[item.choice("kind of finding", {names.begin(), names.end()})]));
  return kinds;
}

void checkKeysFit(const Entry& table, Oracle::Kind kind) {
  for (const auto& [key, kinds] : kindsByKey)
    if (const Entry* entry = table.find(key);
        entry != nullptr && !llvm::is_contained(kinds, nameOf(kind)))
      entry->reject("this key is for kind = \"{}\", but the kind is \"{}\"",
                    fmt::join(kinds, "\" or \""), nameOf(kind));
  if (kind == Oracle::Kind::Differential && table.find("other_flags") == nullptr &&
      table.find("other_toolkit") == nullptr)
    table.reject("the second build needs 'other_flags' or 'other_toolkit'");
}

} // namespace

void checkKeys(const Entry& table) {
  for (const Entry& member : table.members())
    for (const auto& [home, keys] : keysByTable)
      if (home != table.name && llvm::is_contained(keys, member.key))
        member.reject("this key belongs {}",
                      home.empty() ? "before the first table" : "in [" + home + "]");
  table.allowOnly(keysByTable.at(table.name));
}

Launch readLaunch(const Entry& table) {
  checkKeys(table);
  using namespace limits;
  Launch launch{readDim3(table.require("grid"), {gridWidth, gridHeight, gridHeight}),
                readDim3(table.require("block"), {blockThreads, blockThreads, blockDepth})};
  if (launch.block.volume() > blockThreads.most)
    table.require("block").reject("{} is {}", launch.block.volume(), blockThreads.passed());
  if (launch.grid.volume() > UINT64_MAX / launch.block.volume())
    table.require("grid").reject("the launch has more than 2^64 threads");
  if (const Entry* bytes = table.find("shared_bytes"))
    launch.sharedBytes = readCount(*bytes, 0, dynamicShared);
  if (const Entry* bytes = table.find("stack_bytes"))
    launch.stackBytes = readCount(*bytes, 0, stackBytes);
  if (const Entry* bytes = table.find("heap_bytes"))
    launch.heapBytes = bytes->integer();
  if (const Entry* cooperative = table.find("cooperative"))
    launch.cooperative = cooperative->boolean();
  if (const Entry* cluster = table.find("cluster")) {
    launch.cluster = readDim3(*cluster, {clusterBlocks, clusterBlocks, clusterBlocks});
    if (launch.cluster.volume() > clusterBlocks.most)
      cluster->reject("{} is {}", launch.cluster.volume(), clusterBlocks.passed());
  }
  return launch;
}

ByteRanges readByteRanges(const Entry& list) {
  ByteRanges ranges;
  for (const Entry& range : list.items()) {
    if (range.items().size() != 2)
      range.rejectAsNot("a first byte and an end, such as [0, 128]");
    const std::int64_t begin = range.items()[0].integer(ranges.empty() ? 0 : ranges.back().second);
    ranges.emplace_back(begin, range.items()[1].integer(begin));
  }
  return ranges;
}

void readCompile(const Entry& table, Compile& compile) {
  checkKeys(table);
  if (const Entry* entry = table.find("compiler")) {
    const auto named = static_cast<Compiler>(entry->choice("compiler", compilerNames));
    if (named != Compiler::Auto && (named == Compiler::Ptxas) != compile.isPtx())
      entry->reject("ptxas is the compiler for a .ptx source, and for no other");
    compile.compiler = compile.isPtx() ? compile.compiler : named;
  }
  for (const char* key : {"ptxas", "framework"})
    if (const Entry* entry = table.find(key); entry != nullptr && !compile.isPtx())
      entry->reject("this key is only for a .ptx source");
  if (const Entry* ptxas = table.find("ptxas"))
    compile.ptxas = (folderOf(*ptxas) / ptxas->text()).lexically_normal();
  if (const Entry* framework = table.find("framework"))
    compile.framework = framework->text();
  if (const Entry* flags = table.find("flags"))
    addFlags(compile, readFlags(*flags, compile));
  if (const Entry* entry = table.find("arch")) {
    const std::string& written = entry->text();
    const std::string arch = entry->blame([&] { return normalizeArch(written); });
    if (!compile.arch.empty() && compile.arch != arch)
      entry->reject("this is {}, but the flags ask for {}", written, compile.arch);
    compile.arch = arch;
  }
}

Oracle readOracle(const Entry& table, const Compile& compile) {
  checkKeys(table);
  Oracle oracle;
  if (const Entry* kind = table.find("kind"))
    oracle.kind = static_cast<Oracle::Kind>(kind->choice("kind of oracle", kindNames));
  checkKeysFit(table, oracle.kind);
  if (const Entry* allow = table.find("allow"))
    oracle.allow = readAllowed(*allow);
  if (const Entry* outputs = table.find("outputs"))
    oracle.outputs = outputs->texts();
  if (const Entry* tolerance = table.find("abs_tol"))
    oracle.absoluteTolerance = readAmount(*tolerance);
  if (const Entry* tolerance = table.find("rel_tol"))
    oracle.relativeTolerance = readAmount(*tolerance);
  if (const Entry* runs = table.find("runs"))
    oracle.runs = readCount(*runs, 1, limits::runs);
  if (const Entry* flags = table.find("other_flags"))
    oracle.otherFlags = readFlags(*flags, compile);
  if (const Entry* toolkit = table.find("other_toolkit"))
    oracle.otherToolkit = fs::absolute(toolkit->path());
  if (const Entry* match = table.find("match"))
    oracle.match = readPattern(*match);
  if (oracle.kind == Oracle::Kind::Script)
    oracle.command = readCommand(table.require("command"));
  if (const Entry* command = table.find("expected_command")) {
    if (table.find("expected") != nullptr)
      command->reject("give either `expected` or `expected_command`");
    oracle.expectedCommand = readCommand(*command);
  }
  if (const Entry* timeout = table.find("timeout")) {
    if (oracle.command.empty() && oracle.expectedCommand.empty())
      timeout->reject("only an oracle with a command takes it");
    oracle.timeoutSeconds = readTimeout(*timeout);
  }
  return oracle;
}

const std::string& nameOf(Compiler compiler) { return compilerNames[static_cast<int>(compiler)]; }

const std::string& nameOf(Oracle::Kind kind) { return kindNames[static_cast<int>(kind)]; }

} // namespace cureduce
