#include "db/queue/entry.h"

#include "support/bytes.h"

#include <nlohmann/json.hpp>

template <class Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(json& json, const std::optional<Value>& value) {
    if (value)
      json = *value;
  }
  static void from_json(const json& json, std::optional<Value>& value) {
    value = json.is_null() ? std::nullopt : std::optional(json.get<Value>());
  }
};

namespace cureduce {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trait, name, value)
// A result outlives the release that stored it, so a field that it lacks keeps its default.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(EntryResult, verdict, stage, message, explanation,
                                                setup, program, reproducer, tokensBefore,
                                                tokensAfter, traits, copyOf, standing,
                                                standingSetup, recheck)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(QueueEntry, id, casePath, trusted, added, task, output, result,
                                   digest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Assignment, entry, files)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TaskOutcome, next, result, output, reproducer)

std::string_view nameOf(EntryState state) {
  return std::array{"queued", "running", "done", "failed"}.at(static_cast<std::size_t>(state));
}

std::string_view nameOf(Standing standing) {
  return std::array{"unchecked", "fixed", "still-failing", "back-again"}.at(
      static_cast<std::size_t>(standing));
}

std::string nameOf(const QueueEntry& entry) {
  const fs::path path = entry.casePath;
  return path.filename() == "case.toml" ? path.parent_path().filename()
         : path.extension() == ".toml"  ? path.stem()
                                        : path.filename();
}

template <class Value>
std::string packed(const Value& value) {
  return std::string(asText(nlohmann::json::to_cbor(value)));
}

template std::string packed(const EntryResult& value);
template std::string packed(const Assignment& value);
template std::string packed(const TaskOutcome& value);

template <class Value>
Value unpacked(std::string_view bytes) {
  return nlohmann::json::from_cbor(bytes).get<Value>();
}

template EntryResult unpacked(std::string_view bytes);
template Assignment unpacked(std::string_view bytes);
template TaskOutcome unpacked(std::string_view bytes);

} // namespace cureduce
