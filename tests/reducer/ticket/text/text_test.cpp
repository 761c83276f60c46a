// What `ticket.md` and `report.html` say of made-up data.
#include "reducer/ticket/text/texts.h"
#include "tests/helpers/playground.h"

namespace cureduce {
namespace {

using enum BuildOutcome;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::string hostile =
    "puts(\"</script></pre><script>document.title = 'taken'</script> ``` ${x}\");";

TicketData miscompile(Device device, ReproOutcome outcome) {
  TicketData data{.result = {Source::verbatim(hostile + "\n")}, .version = "13.0"};
  data.reproducer = {
      {.verdict = Verdict::Miscompile,
       .stage = Stage::Nvvm,
       .device = device,
       .failure = Failure{.symptom = Symptom::Hang, .failures = 3, .launches = 200}},
      outcome,
      {{"repro.cu", "// nvcc repro.cu\n"}, {"repro_nvrtc.cpp", "// nvcc -lnvrtc\n"}}};
  return data;
}

TEST(TicketText, OfAFailureThatNvccShowsOnTheGpuHasNoCaveat) {
  EXPECT_THAT(ticketText(miscompile(Device::Gpu, ReproOutcome::Fails)),
              AllOf(HasSubstr("```sh\nnvcc repro.cu\n```"), HasSubstr("3 of 200 launches"),
                    HasSubstr("No workaround for the original source was found"),
                    Not(HasSubstr("\n> "))));
}

TEST(TicketText, SaysAtTheTopThatOnlyTheEmulatorRan) {
  const std::string text = ticketText(miscompile(Device::Emulator, ReproOutcome::NotTried));
  EXPECT_THAT(text.substr(0, text.find("## ")), HasSubstr("only on an emulator"));
}

TEST(TicketText, GivesTheNvrtcProgramWhereNvccPasses) {
  EXPECT_THAT(ticketText(miscompile(Device::Gpu, ReproOutcome::Passes)),
              AllOf(HasSubstr("only through NVRTC"), HasSubstr("```sh\nnvcc -lnvrtc\n```")));
}

TEST(TicketText, DoesNotBlameNvrtcForWhatNvccBuilt) {
  TicketData data = miscompile(Device::Gpu, ReproOutcome::Passes);
  data.reproducer.assessment.build.compile.compiler = Compiler::Nvcc;
  EXPECT_THAT(ticketText(data), AllOf(HasSubstr("repro.cu passed here"), Not(HasSubstr("NVRTC"))));
}

TEST(TicketText, ShowsTheArgumentsTheLaunchAndTheFlagsBesideTheKernel) {
  TicketData data = miscompile(Device::Gpu, ReproOutcome::Fails);
  data.result.launch = {.grid = {2, 3}, .block = {32}, .sharedBytes = 64};
  data.reproducer.assessment.build.compile.flags = {"--fmad=false"};
  const auto pointer = [](std::string name, std::uint32_t buffer, std::uint64_t offset) {
    return Region{std::move(name), 1, 8, {}, {{0, buffer, offset}}};
  };
  data.reproducer.assessment.analysis.inputs = {
      .types = {{.kind = Type::Kind::Signed, .spelling = "short", .size = 2},
                {.kind = Type::Kind::Pointer, .size = 8}},
      .parameters = {{"a", 0, 2, Blob({0xfe, 0xff})},
                     pointer("in", 0, 0),
                     pointer("out", 1, 0),
                     pointer("tail", 1, 6),
                     {"mask", 1, 8}},
      .buffers = {{"in", 0, 6, Blob({5, 0, 7})}, {"out", 0, 200}}};
  EXPECT_THAT(
      ticketText(data),
      HasSubstr("- **Arguments:** `a = -2`, `in = {5, 7, 0}`, `out = short[100]{}`, `tail = "
                "(char*)out + 6`, `mask = nullptr`\n"
                "- **Launch:** grid (2, 3, 1), block 32, 64 bytes of dynamic shared memory\n"
                "- **Flags:** `--fmad=false`\n"));
}

TEST(TicketText, OfACrashNamesNoFolder) {
  TicketData data = miscompile(Device::Gpu, ReproOutcome::Fails);
  Assessment& assessment = data.reproducer.assessment;
  assessment.verdict = Verdict::CompilerCrash;
  assessment.compilation.crash =
      R"(Segmentation fault /home/zq/bin/cicc --src "/scratch/my zq/kernel.cu" -I/zq/include a/b)";
  EXPECT_THAT(ticketText(data),
              AllOf(HasSubstr(R"(Segmentation fault cicc --src "kernel.cu" -Iinclude a/b)"),
                    Not(HasSubstr("zq"))));
}

TEST(TicketText, KeepsBackticksInsideTheirBlock) {
  EXPECT_THAT(ticketText(miscompile(Device::Gpu, ReproOutcome::Fails)),
              HasSubstr("````cpp\n" + hostile + "\n````\n"));
}

TEST(Toolkits, AreFixedOnlyFromWhereAllLaterOnesPass) {
  std::vector<ToolkitTrial> trials{
      {"12.4", Passes}, {"12.9", Fails}, {"13.0", Passes}, {"13.1", Fails}};
  EXPECT_EQ(firstBadOf(trials), "12.9");
  EXPECT_EQ(firstFixedOf(trials), std::nullopt);
  trials.insert(trials.end(), {{"13.2", Unknown}, {"13.3", Passes}, {"13.4", Passes}});
  EXPECT_EQ(firstFixedOf(trials), "13.3");
}

/// Uses the page as a reader would, and then leaves only what it saw.
constexpr std::string_view probe = R"(<script>
const shown = () => [...document.querySelectorAll(".step:not([hidden]) h3")].map(h => h.textContent);
const texts = query => [...document.querySelectorAll(query)].map(each => each.textContent);
const seen = {title: document.title, result: texts("#result"), marked: texts("mark"), first: shown(),
              overflows: document.documentElement.scrollWidth > innerWidth,
              loaded: performance.getEntriesByType("resource").length};
document.getElementById("next").click();
document.getElementById("next").click();
seen.last = shown();
const left = id => document.getElementById(id).getBoundingClientRect().left;
seen.sideBySide = left("original") > left("result");
const box = document.getElementById("original").getBoundingClientRect();
seen.inView = [...document.querySelectorAll("mark")].map(mark => mark.getBoundingClientRect())
  .map(line => line.top >= box.top && line.bottom <= box.bottom);
document.body.textContent = "@" + btoa(JSON.stringify(seen)) + "@";
</script>)";

nlohmann::json seenInChromium(const std::string& page, int width) {
  const Playground playground;
  writeFile(playground / "report.html", page + std::string(probe));
  const Invocation browser = playground.shell(
      fmt::format("chromium --headless --no-sandbox --disable-gpu --disable-background-networking "
                  "--user-data-dir=profile --window-size={},900 --dump-dom report.html | "
                  "grep -o '<body>@.*@' | cut -d@ -f2 | base64 -d",
                  width));
  EXPECT_NE(browser.out, "") << browser.err;
  return browser.json();
}

TEST(ReportPage, WorksInChromiumWideAndNarrowAndKeepsSourceAsText) {
  const TicketData data = miscompile(Device::Gpu, ReproOutcome::Fails);
  const std::string wide = "int " + std::string(300, 'w') + ";\n";
  const RecordedRun recorded{
      .steps = {{{0, "step-zero", 30}, Source::verbatim(hostile + "\nint a;\n" + wide, "<b>.cu")},
                {{1, "remove-unused", 20, 1, 1}, Source::verbatim(hostile + "\nint a;\n")},
                {{2, "remove-statement", 10, 1, 2}, data.result.source}}};
  for (const int width : {1300, 500}) {
    const nlohmann::json seen = seenInChromium(reportPage(data, recorded), width);
    EXPECT_THAT(seen["title"], HasSubstr("NVVM generates wrong code"));
    EXPECT_EQ(seen["result"], nlohmann::json({hostile}));
    EXPECT_EQ(seen["marked"], nlohmann::json({hostile + "\n"}));
    EXPECT_EQ(seen["first"], nlohmann::json({"Step 1 of 2: remove-unused"}));
    EXPECT_EQ(seen["last"], nlohmann::json({"Step 2 of 2: remove-statement"}));
    EXPECT_EQ(seen["overflows"], false);
    EXPECT_EQ(seen["loaded"], 0);
    EXPECT_EQ(seen["sideBySide"], width > 1000);
  }
}

TEST(ReportPage, OpensTheOriginalAtTheFaultyLine) {
  std::string original = "__global__ void k(int* out, int a, int b) {\n";
  for (int line = 2; line < 200; ++line)
    original += "  *out = a;\n";
  const Source result{"__global__ void k(int* out, int a, int b) {\n*out = a;\n}",
                      {"k.cu"},
                      {{0, 0, 1}, {44, 0, 100}, {54, 0, 200}}};
  const RecordedRun recorded{.steps = {{{0, "step-zero", 999}, Source::verbatim(original + "}")},
                                       {{1, "remove-statement", 20, 1, 1}, result}}};
  const std::string page = reportPage(miscompile(Device::Gpu, ReproOutcome::Fails), recorded);
  EXPECT_EQ(seenInChromium(page, 1300)["inView"], nlohmann::json({false, true, false}));
}

} // namespace
} // namespace cureduce
