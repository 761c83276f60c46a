#include "reducer/search/verdict_cache.h"

#include <llvm/ADT/ScopeExit.h>
#include <nlohmann/json.hpp>

namespace cureduce {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Size, findings, tokens, blocks, threads, values,
                                                bytes, clutter)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(WrongElement, buffer, byteOffset, size)

namespace {

/// The pause after a write, by the time that it took. Runs that share a database so make way for
/// each other.
constexpr double pauseByWrite = 10;

/// Sixty bits, so that none is among the values that a DenseMap keeps for itself.
std::uint64_t startOfKey(llvm::StringRef key) {
  std::uint64_t start = 0;
  key.take_front(15).getAsInteger(16, start);
  return start;
}

/// Only a kept candidate is built on, so the others need none.
std::string detailsOf(const CandidateAssessment& assessment) {
  nlohmann::json details = nlohmann::json::object();
  if (assessment.kept())
    details = {{"size", assessment.size}, {"steps", assessment.steps}};
  if (assessment.kept() && assessment.wrongElement)
    details["wrongElement"] = *assessment.wrongElement;
  return details.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

CandidateAssessment assessmentIn(const CandidateRecord& record) {
  const auto details = nlohmann::json::parse(record.details);
  CandidateAssessment assessment{.verdict = verdictNamed(record.verdict),
                                 .size = details.value("size", Size{.tokens = record.tokens}),
                                 .compiled = record.compiled,
                                 .steps = details.value("steps", std::uint64_t{0})};
  if (details.contains("wrongElement"))
    assessment.wrongElement = details["wrongElement"].get<WrongElement>();
  return assessment;
}

} // namespace

VerdictCache::VerdictCache(History& history, RunId run, std::string release)
    : history_(history), run_(run), rules_(std::move(release)) {
  history.forEachCandidate(run, [&](const CandidateRecord& record) { remember(record); });
}

VerdictCache::~VerdictCache() {
  try {
    flush();
  } catch (const std::exception&) { // NOLINT(bugprone-empty-catch)
    // A resumed run judges them again.
  }
}

bool VerdictCache::remember(const CandidateRecord& record) {
  const std::uint64_t start = startOfKey(record.identity);
  const CandidateVerdict verdict = verdictNamed(record.verdict);
  const Summary summary{static_cast<std::uint32_t>(record.tokens),
                        static_cast<std::uint8_t>(verdict), record.compiled};
  if (!summaries_.try_emplace(start, summary).second)
    return false;
  if (verdict == CandidateVerdict::Kept)
    kept_.emplace(start, assessmentIn(record));
  return true;
}

std::optional<CandidateAssessment> VerdictCache::find(const std::string& identity) const {
  const std::uint64_t start = startOfKey(keyOf(identity));
  const std::scoped_lock lock(mutex_);
  if (const auto kept = kept_.find(start); kept != kept_.end())
    return kept->second;
  const auto found = summaries_.find(start);
  if (found == summaries_.end())
    return std::nullopt;
  const auto& [tokens, verdict, compiled] = found->second;
  return CandidateAssessment{.verdict = static_cast<CandidateVerdict>(verdict),
                             .size = {.tokens = tokens},
                             .compiled = compiled};
}

void VerdictCache::record(const std::string& identity, const Lineage& lineage,
                          const CandidateAssessment& assessment, double seconds) {
  CandidateRecord record{
      lineage.parentStep,   lineage.transform,      lineage.edits,
      keyOf(identity),      assessment.size.tokens, std::string(nameOf(assessment.verdict)),
      assessment.reason,    assessment.compiled,    seconds,
      detailsOf(assessment)};
  const std::scoped_lock lock(mutex_);
  ++workload_.candidates;
  workload_.compiles += assessment.compiled ? 1 : 0;
  // Two edits can lead to one candidate at the same time.
  if (remember(record))
    unwritten_.push_back(std::move(record));
  if (clock_.seconds() >= nextWrite_)
    startWriting();
}

/// Throws the error of the last write.
void VerdictCache::startWriting() {
  if (writing_.valid())
    writing_.get();
  nextWrite_ = std::numeric_limits<double>::infinity();
  writing_ = std::async(std::launch::async, [this, records = std::exchange(unwritten_, {})] {
    const Stopwatch took;
    const llvm::scope_exit pause(
        [&] { nextWrite_ = clock_.seconds() + pauseByWrite * took.seconds(); });
    if (!records.empty())
      history_.addCandidates(run_, records);
  });
}

void VerdictCache::flush() {
  const std::scoped_lock lock(mutex_);
  startWriting();
  writing_.get();
}

Workload VerdictCache::workload() const {
  const std::scoped_lock lock(mutex_);
  return workload_;
}

} // namespace cureduce
