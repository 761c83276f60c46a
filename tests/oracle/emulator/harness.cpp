#include "tests/oracle/emulator/harness.h"

#include "support/files.h"

#include <cstring>
#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>

namespace cureduce::emulator {
namespace {

constexpr const char* frame = R"(.version 8.8
.target sm_90
.address_size 64
{}
.visible .entry k(.param .u64 buffer) {{
  .reg .pred p<4>; .reg .b16 h<4>; .reg .b32 r<10>, t, id, size; .reg .b64 d<4>, out, mine;
  ld.param.u64 out, [buffer];
  mov.u32 t, %tid.x; mov.u32 id, %ctaid.x; mov.u32 size, %ntid.x; mad.lo.u32 id, id, size, t;
  mad.wide.u32 mine, id, 4, out;
{}
  ret;
}}
.file 1 "/somewhere/kernel.cu"
)";

/// scripts/fuzz takes the modules of these tests as seeds.
void offerAsSeed(std::string_view ptx) {
  if (const char* folder = std::getenv("CUREDUCE_PTX_SEEDS"))
    writeFile(fs::path(folder) / digestOf(ptx), ptx);
}

Outcome runCleanly(const Snippet& snippet) {
  Outcome outcome = run(snippet);
  EXPECT_EQ(outcome.execution.end, End::Finished) << outcome.execution.detail;
  EXPECT_EQ(findingsOf(outcome), "");
  return outcome;
}

} // namespace

Module moduleOf(const Snippet& snippet) {
  std::string body;
  unsigned number = 0;
  for (const std::string_view line : llvm::split(snippet.body, '\n'))
    body += fmt::format(".loc 1 {} 1\n{}\n", ++number, line);
  std::string ptx = fmt::format(frame, snippet.prelude, body);
  offerAsSeed(ptx);
  return {.ptx = std::move(ptx), .kernelSymbol = "k"};
}

Inputs inputsOf(const Snippet& snippet) {
  Bytes content(snippet.input.size() * 4);
  std::ranges::copy(std::as_bytes(std::span(snippet.input)),
                    std::as_writable_bytes(std::span(content)).begin());
  return {.launch = {{snippet.blocks}, {snippet.threads}, snippet.sharedBytes, snippet.cooperative},
          .types = {{.kind = snippet.elements, .size = 4}},
          .parameters = {{.name = "out", .size = 8, .relocations = {{}}}},
          .buffers = {{.name = "out", .size = snippet.words * 4, .content = Blob(content)}}};
}

Outcome run(const Snippet& snippet, std::span<Observer* const> observers) {
  return Program(moduleOf(snippet)).run(inputsOf(snippet), snippet.options, observers);
}

Outcome runUnchecked(Snippet snippet) {
  snippet.options.check = false;
  return run(snippet);
}

Words wordsOf(const Outcome& outcome, std::size_t count) {
  Words words(count);
  std::memcpy(words.data(), outcome.execution.buffers.at(0).bytes().data(), count * 4);
  return words;
}

Words resultOf(const Snippet& snippet, std::size_t count) {
  const Words words = wordsOf(runCleanly(snippet), count);
  EXPECT_EQ(wordsOf(runUnchecked(snippet), count), words);
  return words;
}

Words marksOf(const Snippet& snippet, std::size_t count) {
  const Bytes bytes = runCleanly(snippet).marks.at(0).copy();
  Words marks(count);
  for (std::size_t byte = 0; byte < std::min(count * 4, bytes.size()); ++byte)
    marks[byte / 4] |= bytes[byte];
  return marks;
}

std::string findingsOf(const Outcome& outcome) {
  std::vector<std::string> findings;
  findings.reserve(outcome.findings.size());
  for (const Finding& finding : outcome.findings)
    findings.push_back(fmt::format("{}:{}", nameOf(finding.kind), finding.location.line));
  return fmt::to_string(fmt::join(findings, " "));
}

} // namespace cureduce::emulator
