// Each rule of oracle/evidence as a table, on tools that give what they are told to.

#include "oracle/evidence/doubts.h"
#include "oracle/evidence/stage.h"
#include "oracle/goals/judge.h"

#include <gtest/gtest.h>

namespace cureduce {
namespace {

/// Of a kernel with one byte of output, which is 1 on the reference.
Execution leaving(std::uint8_t byte) { return {.buffers = {Blob(Bytes{byte})}}; }

const Execution right = leaving(1);
const Execution wrong = leaving(2);
const Execution faulting{End::Fault, "CUDA_ERROR_MISALIGNED_ADDRESS"};
const Execution lacking{End::Unsupported, "an instruction"};

struct ScriptedTools : Tools {
  struct Runs {
    Execution emulated = right;
    Execution onGpu = right;
  };

  emulator::Outcome first{.execution = right};
  emulator::Outcome other{.execution = right};
  std::vector<Warning> warnings;
  std::optional<NoAnswer> noAnalysis;
  std::optional<NoAnswer> noLaunch;
  Runs optimised;
  Runs debug;
  Compilation::Status debugPtx = Compilation::Status::Compiled;
  Compilation::Status debugCubin = Compilation::Status::Compiled;

  Answer<Analysis> analyse(const Case&, const std::optional<emulator::Options>& options) override {
    if (noAnalysis)
      return *noAnalysis;
    return Analysis{.signature = {.kernel = {"k"}},
                    .warnings = warnings,
                    .inputs = {.types = {{.kind = Type::Kind::Unsigned, .size = 1}},
                               .buffers = {{.name = "out", .size = 1}}},
                    .outcome = options && options->alternative ? other : first};
  }
  Compilation compile(const CompileRequest& request, const std::stop_token& /*stale*/) override {
    if (std::ranges::count(request.compile.flags, "-G") == 0)
      return {.module = {"optimised"}};
    return {request.cubin ? debugCubin : debugPtx, {"debug"}};
  }
  Answer<emulator::Outcome> emulate(const Module& module, const Inputs&, std::uint64_t) override {
    return emulator::Outcome{(module.ptx == "debug" ? debug : optimised).emulated};
  }
  cureduce::Runs launch(const Module& module, const Inputs&, std::uint32_t runs, double) override {
    if (noLaunch)
      return *noLaunch;
    return std::vector<Tally>{{(module.ptx == "debug" ? debug : optimised).onGpu, runs}};
  }
  Answer<CommandResult> runScript(const Files&, const std::string&, unsigned) override {
    return NoAnswer{};
  }
};

const Case fiveLines{.source = Source::verbatim("a\nb\nc\nd\ne\n")};

Finding raceBetween(std::uint32_t line, std::uint32_t otherLine) {
  return {FindingKind::Race, {line, 1}, "", {{{otherLine, 1}, ""}}};
}

emulator::Outcome marked(std::uint8_t marks) {
  return {.execution = right, .marks = {Blob(Bytes{marks})}};
}

TEST(FailureRule, CountsOnlyWhatNoLegalRunGives) {
  struct Row {
    emulator::Outcome first, other;
    Execution actual;
    std::string_view expected;
  };
  for (const Row& row : std::vector<Row>{{{right}, {right}, right, "passes"},
                                         {{right}, {right}, wrong, "wrong-value"},
                                         {{right}, {right}, faulting, "fault"},
                                         {{right}, {right}, {End::Hang}, "hang"},
                                         {{right}, {right}, lacking, "unknown"},
                                         {{right}, {leaving(3)}, wrong, "excused"},
                                         {{right}, marked(emulator::Address), wrong, "excused"},
                                         {marked(emulator::Order), {right}, wrong, "excused"},
                                         {marked(emulator::Undefined), {right}, wrong, "passes"},
                                         {{right}, {{End::Hang}}, wrong, "unfinished"}}) {
    ScriptedTools tools;
    tools.first = row.first;
    tools.other = row.other;
    Trial trial(tools, fiveLines, 1);
    const RunComparison comparison = failureOf(trial, std::vector<Tally>{{row.actual}});
    EXPECT_EQ(comparison.finishesInAnotherOrder == false ? "unfinished"
              : comparison.failure                       ? nameOf(comparison.failure->symptom)
              : comparison.unsupported                   ? "unknown"
              : comparison.excused                       ? "excused"
                                                         : "passes",
              row.expected);
  }
}

TEST(FailureRule, TakesWhatAnotherOrderFindsAtOtherPlaces) {
  ScriptedTools tools;
  tools.first.findings = {raceBetween(1, 2)};
  tools.other.findings = {raceBetween(2, 1), raceBetween(3, 4)};
  tools.other.blindSpots = {{FindingKind::Restrict, {5, 1}}};
  tools.other.decisionMarks = emulator::Order;
  Trial trial(tools, fiveLines, 1);
  EXPECT_TRUE(tryAnotherOrder(trial));
  ASSERT_EQ(trial.reference().findings.size(), 2);
  EXPECT_EQ(trial.reference().findings[1].location.line, 3);
  EXPECT_EQ(trial.reference().blindSpots.size(), 1);
  EXPECT_EQ(trial.reference().decisionMarks, emulator::Order);
}

TEST(FindingsRule, TellsANewFindingByItsKindAndItsLines) {
  const std::vector<FindingSite> known =
      sitesOf({raceBetween(1, 2), {FindingKind::Shift, {3, 1}}}, fiveLines.source);
  for (const auto& [finding, bySite, byKind] : std::vector<std::tuple<Finding, int, int>>{
           {raceBetween(2, 1), 0, 0},
           {raceBetween(1, 3), 1, 0},
           {{FindingKind::Shift, {3, 1}, "other words"}, 0, 0},
           {{FindingKind::Shift, {4, 1}}, 1, 0},
           {{FindingKind::Restrict, {3, 1}}, 1, 1}}) {
    EXPECT_EQ(newFindings({finding}, fiveLines.source, known).size(), bySite);
    EXPECT_EQ(newFindings({finding}, fiveLines.source, known, Match::ByKind).size(), byKind);
  }
}

TEST(WarningsRule, KeepsThoseThatHintAtAnOpenResult) {
  EXPECT_EQ(suspiciousWarnings({{"shift-count-overflow"}, {"unused-variable"}, {"under-aligned"}},
                               "warning #63-D: shift count; warning #177-D: never referenced"),
            (std::set<std::string>{"shift-count-overflow", "under-aligned", "#63-D"}));
}

TEST(StageRule, AsksWhetherThePtxFailsToo) {
  for (const auto& [device, emulated, stage] :
       std::vector<std::tuple<Device, Execution, Stage>>{{Device::Emulator, wrong, Stage::Nvvm},
                                                         {Device::Gpu, wrong, Stage::Nvvm},
                                                         {Device::Gpu, right, Stage::Ptxas},
                                                         {Device::Gpu, lacking, Stage::Unknown}}) {
    ScriptedTools tools;
    tools.optimised.emulated = emulated;
    EXPECT_EQ(stageOf(Trial(tools, fiveLines, 1), {"optimised"}, device), stage);
  }
}

TEST(StageRule, TakesNoRoundingOnTheEmulatorForAFailure) {
  struct FloatTools : ScriptedTools {
    Answer<Analysis> analyse(const Case&, const std::optional<emulator::Options>&) override {
      return Analysis{
          .inputs = {.types = {{Type::Kind::Float, "float", 4, 4}}, .buffers = {{"out", 0, 4}}},
          .outcome = {.execution = {.buffers = {Blob(Bytes(4, 0x40))}},
                      .marks = {Blob(Bytes(4, emulator::Inexact))}}};
    }
  } tools;
  tools.optimised.emulated = {.buffers = {Blob(Bytes(4, 0x41))}};
  const Case tolerant{.oracle = {.absoluteTolerance = 1e-6}};
  const Trial trial(tools, tolerant, 1);
  EXPECT_EQ(stageOf(trial, {}, Device::Gpu), Stage::Ptxas);
}

TEST(DebugBuildRule, AgreesOnlyWhereTheDeviceShowsIt) {
  using enum Compilation::Status;
  struct Row {
    ScriptedTools::Runs runs;
    Compilation::Status ptx, cubin;
    bool agrees;
    std::string doubt;
  };
  for (const Row& row : std::vector<Row>{
           {{right, right}, Compiled, Compiled, true, "none"},
           {{lacking, right}, Compiled, Compiled, true, "none"},
           {{right, right}, Compiled, Rejected, false, "none"},
           {{right, faulting}, Compiled, Compiled, false, "none"},
           {{wrong, right}, Compiled, Compiled, false, "both may be right"},
           {{right, wrong}, Compiled, Compiled, false, "outside the compiler"},
           {{lacking, faulting}, Compiled, Compiled, false, "cannot be run"},
           {{right, right}, Crashed, Crashed, false, "the debug build does not compile"}}) {
    ScriptedTools tools;
    tools.debug = row.runs;
    tools.debugPtx = row.ptx;
    tools.debugCubin = row.cubin;
    const DebugOutcome outcome =
        consultDebugBuild(Trial(tools, fiveLines, 1), {}, {}, Device::Gpu, 1);
    EXPECT_EQ(outcome.agrees, row.agrees) << row.doubt;
    EXPECT_THAT(outcome.doubt.value_or("none"), testing::HasSubstr(row.doubt));
  }
}

TEST(DebugBuildRule, AsksTheOptimisedBuildAboutADebugBuild) {
  ScriptedTools tools;
  tools.debug = {wrong, wrong};
  const Trial trial(tools, fiveLines, 1);
  const Build failing{.compile = {.flags = {"-G"}}};
  EXPECT_TRUE(consultDebugBuild(trial, failing, {}, Device::Gpu, 1).agrees);
  tools.optimised = tools.debug;
  EXPECT_THAT(consultDebugBuild(trial, failing, {}, Device::Gpu, 1).doubt.value_or(""),
              testing::HasSubstr("optimised build differs"));
  EXPECT_THAT(secondOpinionOn({.compile = {.flags = {"-G", "--dopt=on"}}}).compile.flags,
              testing::ElementsAre("-G"));
}

/// The verdict and the search call the same rules, so they must come to the same answers.
TEST(DoubtsRule, StopsAMiscompileInTheVerdictAndInTheSearch) {
  using Change = std::function<void(ScriptedTools&)>;
  for (const auto& [change, verdict, reason, candidate] :
       std::vector<std::tuple<Change, Verdict, std::string, std::string>>{
           {[](ScriptedTools&) {}, Verdict::Miscompile, "", "kept"},
           {[](ScriptedTools& tools) { tools.optimised.onGpu = right; }, Verdict::Agrees, "",
            "passes"},
           {[](ScriptedTools& tools) { tools.debug.emulated = wrong; }, Verdict::Unsupported,
            "both may be right", "unconfirmed"},
           {[](ScriptedTools& tools) { tools.other.execution = leaving(3); },
            Verdict::OrderDependent, "", "unconfirmed"},
           {[](ScriptedTools& tools) { tools.other.findings = {raceBetween(1, 2)}; },
            Verdict::Undefined, "", "unconfirmed"},
           {[](ScriptedTools& tools) { tools.first.blindSpots = {raceBetween(1, 2)}; },
            Verdict::Unsupported, "blind spot", "undefined"},
           {[](ScriptedTools& tools) {
              tools.optimised.onGpu = faulting;
              tools.warnings = {{"under-aligned"}};
            },
            Verdict::Unsupported, "alignas", "undefined"},
           {[](ScriptedTools& tools) {
              tools.optimised.onGpu = faulting;
              tools.first.decisionMarks = emulator::Address;
            },
            Verdict::Unsupported, "decide a branch", "passes"},
           {[](ScriptedTools& tools) {
              tools.noAnalysis = NoAnswer{NoAnswer::Kind::Loss, "it died"};
            },
            Verdict::Unsupported, "it died", "broke"}}) {
    ScriptedTools tools;
    tools.optimised.onGpu = wrong;
    const OracleContext context{tools, {}, Device::Gpu};
    const Goal goal = measureOriginal(context, fiveLines, true).goal;
    change(tools);
    const Assessment assessment = assess(context, fiveLines);
    EXPECT_EQ(nameOf(assessment.verdict), nameOf(verdict)) << reason;
    EXPECT_THAT(assessment.reason, testing::HasSubstr(reason));
    EXPECT_EQ(nameOf(judge(context, goal, fiveLines, {1}).verdict), candidate) << reason;
  }
}

TEST(NoAnswers, CostOneCandidateAndEndACheck) {
  for (const auto& [kind, candidate] :
       {std::pair{NoAnswer::Kind::Refusal, "invalid"}, {NoAnswer::Kind::Loss, "broke"}}) {
    ScriptedTools tools;
    tools.noLaunch = NoAnswer{kind, "no launch"};
    const OracleContext context{tools, {}, Device::Gpu};
    EXPECT_EQ(nameOf(judge(context, {.device = Device::Gpu}, fiveLines, {1}).verdict), candidate);
    EXPECT_THROW(assess(context, fiveLines), Error);
  }
}

} // namespace
} // namespace cureduce
