#include "capture/recording.h"

#include "capture/untyped_launch.h"
#include "kernel/case_file/toml_entry.h"
#include "kernel/values/binding.h"
#include "kernel/values/pointers.h"
#include "oracle/evidence/divergence.h"
#include "support/error.h"
#include "support/limits.h"
#include "workers/case_identity.h"
#include "workers/deadline.h"

#include <fmt/ranges.h>

namespace cureduce::capture {
namespace {

constexpr const char* keeperFile = "captured_buffers.cuh";
/// Of the launch itself. Its second opinion takes many times as long.
constexpr double mostSecondsToCompare = 0.5;

/// A case file lists each range, so the later ones of a scattered change are left out.
ByteRanges rangesWithin(Stretch whole, const std::vector<Stretch>& changes) {
  constexpr std::size_t mostRanges = 1024;
  ByteRanges ranges;
  for (const auto& [begin, end] : changes)
    if (begin < whole.end && end > whole.begin && ranges.size() < mostRanges)
      ranges.emplace_back(std::max(begin, whole.begin) - whole.begin,
                          std::min(end, whole.end) - whole.begin);
  return ranges;
}

} // namespace

Choices briefly(Choices choices) {
  choices.stepsToSample = std::min(choices.stepsToSample, stepsOfFirstLook);
  return choices;
}

/// The case that one reading gives. The reference runs it only when asked.
class Recording::Draft {
public:
  Draft(Tools& tools, const Choices& choices, Case kernelCase, Layout layout)
      : tools_(tools), maxSteps_(choices.maxSteps), sampling_{choices.stepsToSample},
        layout_(std::move(layout)), case_(std::move(kernelCase)) {
    case_.arguments = layout_.arguments;
    case_.globals = layout_.globals;
    case_.source.text += layout_.keeper;
  }

  const Layout& layout() const { return layout_; }
  const Case& kernelCase() const { return case_; }

  Answer<Trial>& answer() {
    return trial_ ? *trial_ : trial_.emplace(Trial::start(tools_, case_, maxSteps_, sampling_));
  }

  Trial& trial() {
    if (!answer())
      answer().why().raise();
    return *answer();
  }

  bool staysInBounds() {
    const emulator::Outcome& reference = trial().reference();
    return reference.execution.end == End::Finished &&
           std::ranges::count(reference.findings, FindingKind::OutOfBounds, &Finding::kind) == 0;
  }

  /// Whether the reference leaves the same in this draft's buffers as in those of one that holds
  /// them all.
  bool computesAs(Draft& whole) {
    if (!whole.answer() || !whole.staysInBounds() || whole.trial().isPartial())
      return false;
    // A loop from one pointer to another does not end once they are parted.
    maxSteps_ = 2 * whole.trial().reference().steps + 1;
    if (!answer() || !staysInBounds())
      return false;
    std::map<Address, Blob, std::greater<>> expected;
    whole.forEachResult([&](Address address, const Blob& result) { expected[address] = result; });
    bool same = true;
    forEachResult([&](Address address, const Blob& result) {
      const auto& [start, all] = *expected.lower_bound(address);
      same &= asText(all.bytes()).substr(address - start, result.size()) == asText(result.bytes());
    });
    return same;
  }

private:
  void forEachResult(llvm::function_ref<void(Address, const Blob&)> visit) {
    const Inputs& inputs = trial().analysis().inputs;
    for (const auto& [buffer, result] :
         llvm::zip(allocatedBuffers(inputs), trial().reference().execution.buffers))
      visit(layout_.pieces.at(buffer.name).stretch.begin, withoutPointers(inputs, buffer, result));
  }

  Tools& tools_;
  std::uint64_t maxSteps_;
  const Sampling sampling_;
  const Layout layout_;
  Case case_;
  std::optional<Answer<Trial>> trial_;
};

Recording::Recording(Workers& workers, const Choices& choices, const HeldLaunch& launch,
                     const KernelSource& source, const Recording* earlier,
                     std::optional<double> secondsToSample)
    : workers_(workers), choices_(choices), source_(source), greeting_(launch.greeting()),
      process_(launch.process()),
      signature_(source.outline.compile.isPtx() ? guessSignature(workers, source.kernelCase, launch)
                                                : source.signature) {
  if (earlier != nullptr && earlier->process_ == process_ &&
      earlier->greeting_.serial == greeting_.ahead)
    earlierChanges_ = earlier->snapshot_->changes();
  if (!secondsToSample || !takeLeastSnapshot(launch, *secondsToSample)) {
    choices_ = choices;
    takeSnapshot(launch);
  }
  if (source.outline.compile.isPtx() && snapshot_->holdsAddresses() && !draft_->staysInBounds())
    fail(ExitStatus::BadInput, "its buffers hold pointers, which a case in PTX cannot hold");
  ending_ = snapshot_->run(llvm::StringRef(source.kernelCase.source.text).contains("printf"));
  if (!isWhole() && ending_.end != End::Finished)
    throw InputsLost{};
}

void Recording::settle() {
  std::vector<Reading> others{{.ends = true}};
  if (source_.outline.compile.isPtx() && !draft_->staysInBounds())
    for (const Variable& parameter : signature_.parameters) {
      others.push_back({.end = parameter.name});
      for (const Member& member : signature_.types[parameter.type].members)
        others.push_back({.end = parameter.name + "." + member.name});
    }
  for (const Reading& reading : others)
    // A kernel that never reads from such a pointer has no use for an array there.
    if (auto other = draftOf(reading);
        other->kernelCase() != draft_->kernelCase() && other->staysInBounds()) {
      draft_ = std::move(other);
      reading_ = reading;
      break;
    }
  requireComplete();
}

Recording::~Recording() = default;

/// The slices of huge allocations grow until the kernel stays within them.
void Recording::takeSnapshot(const HeldLaunch& launch) {
  using namespace limits;
  for (const std::uint64_t sliceBytes :
       {std::uint64_t{256}, 64 * kib, 4 * mib, 64 * mib, gib, std::uint64_t{UINT64_MAX}}) {
    snapshot_ = std::make_unique<Snapshot>(launch, signature_, sliceBytes);
    draft_ = draftOf(reading_);
    // Pointers into separate slices do not compare as they did in the program.
    if (!snapshot_->isSliced() ||
        (draft_->staysInBounds() && !draft_->trial().isPartial() &&
         (draft_->trial().reference().decisionMarks & emulator::Address) == 0))
      return;
  }
}

/// Copying a gigabyte takes longer than judging a sample does. False where all data is needed.
bool Recording::takeLeastSnapshot(const HeldLaunch& launch, double seconds) {
  constexpr std::uint64_t stepsPerByte = 8;
  snapshot_ = std::make_unique<Snapshot>(launch, signature_, std::nullopt);
  draft_ = draftOf(reading_);
  const std::uint64_t budget = choices_.stepsToSample;
  if (isWhole() || bytes() * stepsPerByte <= budget || !snapshot_->fitsIntoBuffers() ||
      draftOf({.ends = true})->kernelCase() != draft_->kernelCase())
    return isWhole();

  const Deadline deadline(workers_, seconds);
  choices_ = briefly(choices_);
  // On zeros, a loop may never end.
  choices_.maxSteps = std::min(choices_.maxSteps, std::max(budget, usualStepsToSample));
  if (!fetchSample() || !draft_->trial().isPartial())
    return false;
  const double shareJudged = double(draft_->trial().reference().blocks.size()) *
                             greeting_.launch.cluster.volume() / greeting_.launch.grid.volume();
  std::optional<SecondOpinion> opinion = secondOpinion();
  if (double(steps()) / shareJudged <= double(budget) || !opinion || !opinion->isUsable(workers_))
    return false;
  const std::optional<double> divergence =
      opinion->divergenceIn(launch, workers_, slowdownWithoutOptimisation * mostSecondsToCompare);
  isSuspect_ = Divergence{.size = divergence.value_or(0)}.isGross();
  return !isSuspect_;
}

/// What the sample reads may depend on what it has read, so it runs until it asks for nothing new.
bool Recording::fetchSample() {
  constexpr unsigned mostRounds = 6;
  for (unsigned round = 0; round < mostRounds; ++round) {
    draft_ = draftOf(reading_);
    if (!draft_->answer())
      return false;
    const Trial& trial = draft_->trial();
    if (trial.reference().footprints.empty())
      return false;
    bool isNew = false;
    for (const auto& [buffer, footprint] :
         llvm::zip(allocatedBuffers(trial.analysis().inputs), trial.reference().footprints))
      isNew |= snapshot_->fetch(draft_->layout().pieces.at(buffer.name).stretch.begin,
                                footprint ? unionOf(footprint->reads, footprint->writes)
                                          : ByteRanges{{0, buffer.size}});
    if (!isNew)
      return true;
  }
  return false;
}

std::unique_ptr<Recording::Draft> Recording::draftOf(const Reading& reading) {
  Case kernelCase = source_.kernelCase;
  kernelCase.launch = greeting_.launch;
  Layout layout = layOut(*snapshot_, signature_, reading, source_.outline.compile.isPtx());
  for (const auto& [name, piece] : layout.pieces)
    if (ByteRanges ranges = rangesWithin(piece.stretch, earlierChanges_); !ranges.empty())
      kernelCase.earlierWrites[name] = std::move(ranges);
  return std::make_unique<Draft>(workers_, choices_, std::move(kernelCase), std::move(layout));
}

/// A gap that the kernel falls into would be blamed on the kernel.
void Recording::requireComplete() {
  if (ending_.end == End::Finished && !gaps().empty() && !draft_->staysInBounds())
    fail(ExitStatus::BadInput, "{}", fmt::join(gaps(), "; "));
}

const std::vector<std::string>& Recording::gaps() const { return draft_->layout().gaps; }

std::string Recording::fingerprint() const {
  std::string digests = identityOf(draft_->kernelCase()) + ending_.detail + ending_.printed;
  for (const auto& [symbol, variable] : snapshot_->outputVariables())
    digests += variable.after.digest();
  for (const auto& [name, piece] : draft_->layout().pieces)
    digests += piece.allocation->after.digest();
  return digestOf(digests);
}

LaunchAssessment Recording::judgeWith(const Choices& choices, bool isStrict) {
  if (std::exchange(choices_.stepsToSample, choices.stepsToSample) != choices.stepsToSample)
    draft_ = draftOf(reading_ = {});
  settle();
  return assessLaunch(workers_, choices_, draft_->trial(), result(), greeting_.sharesFaults != 0,
                      isStrict);
}

LaunchAssessment Recording::judge(bool isStrict) {
  const auto isOpen = [&](const LaunchAssessment& assessment) {
    return assessment.level < LaunchAssessment::Level::Findings && draft_->trial().isPartial();
  };
  const Choices full = choices_;
  LaunchAssessment assessment = judgeWith(briefly(full), isStrict);
  if (!isWhole()) {
    if (!isOpen(assessment))
      throw InputsLost{};
    return assessment;
  }
  // Where a few blocks take that long, the larger sample would be the same.
  if (isOpen(assessment) && steps() < full.stepsToSample / 2)
    assessment = judgeWith(full, isStrict);
  if (!isOpen(assessment) || draft_->trial().reference().execution.end != End::Finished ||
      snapshot_->seconds() > mostSecondsToCompare)
    return assessment;
  return assessOtherBlocks(workers_, choices_, draft_->trial(), result()).value_or(assessment);
}

bool Recording::isTooLarge() const {
  return draft_->trial().isPartial() || draft_->trial().reference().execution.end == End::StepLimit;
}

std::uint64_t Recording::steps() const { return draft_->trial().reference().steps; }

std::optional<SecondOpinion> Recording::secondOpinion() const {
  return SecondOpinion::after(draft_->trial(), workers_.toolkit(), snapshot_->roots());
}

void Recording::splitPools() {
  std::unique_ptr<Draft> split =
      draftOf({.ends = reading_.ends, .end = reading_.end, .pools = true});
  // Where the reference cannot say, whole allocations are right.
  if (split->layout().pieces != draft_->layout().pieces && split->computesAs(*draft_))
    draft_ = std::move(split);
}

Signature Recording::signature() const {
  return draft_->layout().keeper.empty() ? signature_ : workers_.signatureOf(draft_->kernelCase());
}

Files Recording::files() const {
  const std::string& keeper = draft_->layout().keeper;
  Case written = draft_->kernelCase();
  written.kernel = source_.outline.kernel;
  written.compile = source_.outline.compile;
  if (written.compile.isPtx()) {
    // Step zero has taken the folders out of the debug data, and the user is to hear of them.
    written.source.text = readFile(source_.path) + keeper;
    return filesOf(written, signature());
  }
  if (!keeper.empty())
    written.compile.flags.push_back(fmt::format("-include={}", keeperFile));

  Files files = filesOf(written, signature());
  if (!keeper.empty())
    files[keeperFile] = "// Holds the buffers to whose start no argument points.\n" + keeper;
  if (source_.isTemporary) {
    files["kernel.cu"] = readFile(source_.path);
  } else {
    files.erase("kernel.cu");
    std::vector<std::string> paths{tomlString(source_.path.string())};
    std::ranges::transform(otherSourcesOf(source_.outline), std::back_inserter(paths), tomlString);
    std::string& text = files["case.toml"];
    text.replace(0, text.find('\n'),
                 paths.size() == 1 ? "source = " + paths.front()
                                   : fmt::format("source = [{}]", fmt::join(paths, ", ")));
  }
  return files;
}

std::optional<Piece> Recording::pieceOf(const Region& buffer, const Signature& signature) const {
  if (!buffer.variable)
    return draft_->layout().pieces.at(buffer.name);
  const auto variable = snapshot_->outputVariables().find(buffer.variable->symbol);
  const auto global =
      std::ranges::find(signature.globals, buffer.variable->symbol, &Variable::symbol);
  if (variable == snapshot_->outputVariables().end() ||
      (global != signature.globals.end() && !draft_->layout().globals.contains(global->name)))
    return std::nullopt;
  return Piece{&variable->second, variable->second.stretch};
}

Execution Recording::result() const {
  Execution execution = ending_;
  if (execution.end != End::Finished)
    return execution;
  const Signature known = signature();
  const Inputs inputs = bind(draft_->kernelCase(), known);
  std::vector<Address> addresses;
  for (const Region& buffer : inputs.buffers) {
    const std::optional<Piece> piece = pieceOf(buffer, known);
    addresses.push_back(piece ? piece->stretch.begin : 0);
    execution.buffers.push_back(piece ? piece->copyFrom(piece->allocation->after) : Blob());
  }
  // The case has null in place of a pointer that it cannot hold, which the kernel may have copied.
  const Placement placement(inputs, addresses);
  const auto portable = [&](Address address) {
    return placement.portable(address).value_or(gaps().empty() || address == 0 ? address
                                                                               : unknownPointer);
  };
  for (auto [buffer, content] : llvm::zip(inputs.buffers, execution.buffers))
    content = mapPointers(inputs, buffer, content, portable);
  return execution;
}

} // namespace cureduce::capture
