#include "workers/proposal.h"

#include "frontend/tokens.h"
#include "transforms/transform.h"
#include "workers/case_identity.h"

#include <llvm/Support/xxhash.h>

namespace cureduce {
namespace {

std::span<const Range> tokensIn(const std::vector<Range>& tokens, Range range) {
  return {std::ranges::lower_bound(tokens, range.begin, {}, &Range::begin),
          std::ranges::lower_bound(tokens, range.end, {}, &Range::begin)};
}

/// The identity of what an edit changes besides the source.
std::string settingsOf(const Edit& edit) {
  Case changes{.kernel = edit.kernel.value_or(""), .launch = edit.launch.value_or(Launch{})};
  changes.compile.flags = edit.droppedFlags;
  for (const auto* values : {&edit.arguments, &edit.globals})
    for (const auto& [name, value] : *values)
      changes.arguments[name] = value.value_or(Value{});
  return changes == Case{} ? "" : identityOf(changes);
}

} // namespace

Proposal proposalOf(TransformId transform, Edit edit, const Source& source,
                    const std::vector<Range>& tokens, const std::set<std::uint32_t>& types) {
  std::int32_t gain = 0;
  std::string site =
      fmt::format("{} {}", transform, edit.replacements.empty() ? settingsOf(edit) : "");
  std::string touched;
  const auto count = [&](Range range) {
    touched += source.slice(range);
    const std::span<const Range> inside = tokensIn(tokens, range);
    const auto named =
        std::ranges::find_if(inside, [&](Range token) { return !types.contains(token.begin); });
    site += named == inside.end() ? "" : source.slice(*named);
    return static_cast<std::int32_t>(inside.size());
  };

  for (const auto& [range, pieces] : edit.replacements) {
    const Place place = source.placeOf(range.begin);
    site += fmt::format("@{}:{}", place.file, place.line);
    gain += count(range);
    for (const Piece& piece : pieces) {
      if (const auto* text = std::get_if<std::string>(&piece)) {
        site += *text;
        gain -= static_cast<std::int32_t>(tokensOf(*text).size());
      } else {
        gain -= count(std::get<Range>(piece));
      }
    }
  }
  return {transform, std::move(edit), gain, llvm::xxh3_64bits(site),
          llvm::xxh3_64bits(site + touched)};
}

TransformId transformNamed(std::string_view name) {
  const auto& all = transforms::allTransforms();
  return std::ranges::find(all, name, &transforms::Transform::name) - all.begin();
}

} // namespace cureduce
