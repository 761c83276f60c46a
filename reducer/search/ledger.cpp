#include "reducer/search/ledger.h"

#include <nlohmann/json.hpp>

namespace cureduce {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Size, findings, tokens, blocks, threads, values,
                                                bytes, clutter)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(WrongElement, buffer, byteOffset, size)

namespace {

/// Only a kept candidate is built on, so the others need none.
std::string detailsOf(const Ruling& ruling) {
  nlohmann::json details = nlohmann::json::object();
  if (ruling.kept())
    details = {{"size", ruling.size}, {"steps", ruling.steps}};
  if (ruling.kept() && ruling.wrongElement)
    details["wrongElement"] = *ruling.wrongElement;
  return details.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Ruling rulingIn(const CandidateRecord& record) {
  const auto details = nlohmann::json::parse(record.details);
  Ruling ruling{.outcome = outcomeNamed(record.verdict),
                .size = details.value("size", Size{.tokens = record.tokens}),
                .compiled = record.compiled,
                .steps = details.value("steps", std::uint64_t{0})};
  if (details.contains("wrongElement"))
    ruling.wrongElement = details["wrongElement"].get<WrongElement>();
  return ruling;
}

} // namespace

std::optional<Ruling> Ledger::find(const std::string& identity) const {
  const std::optional<CandidateRecord> record = history_.findCandidate(run_, keyOf(identity));
  return record ? std::optional(rulingIn(*record)) : std::nullopt;
}

void Ledger::record(const std::string& identity, const Lineage& lineage, const Ruling& ruling,
                    double seconds) {
  const std::scoped_lock lock(mutex_);
  ++workload_.candidates;
  workload_.compiles += ruling.compiled ? 1 : 0;
  // Two edits can lead to one candidate at the same time.
  if (!find(identity))
    history_.addCandidate(run_,
                          {lineage.parentStep, lineage.transform, lineage.edits, keyOf(identity),
                           ruling.size.tokens, std::string(nameOf(ruling.outcome)), ruling.reason,
                           ruling.compiled, seconds, detailsOf(ruling)});
}

Workload Ledger::workload() const {
  const std::scoped_lock lock(mutex_);
  return workload_;
}

} // namespace cureduce
