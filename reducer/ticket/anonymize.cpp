#include "reducer/ticket/anonymize.h"

#include "frontend/tokens.h"
#include "reducer/ticket/measure/baseline.h"
#include "transforms/twins/kinds.h"

namespace cureduce {
namespace {

/// The new name for each old one.
using Renaming = std::map<std::string, std::string, std::less<>>;

/// `text` is source, a qualified name, or the way to a buffer.
void rename(std::string& text, const Renaming& renaming) {
  std::string renamed;
  // The lexer would read `planes.0.rows` as a name and a number.
  std::string spaced = text;
  std::ranges::replace(spaced, '.', ' ');
  std::size_t copied = 0;
  for (const Range token : tokensOf(spaced))
    if (const auto known = renaming.find(text.substr(token.begin, token.size()));
        known != renaming.end()) {
      renamed += text.substr(copied, token.begin - copied) + known->second;
      copied = token.end;
    }
  text = renamed + text.substr(copied);
}

void rename(Value& value, const Renaming& renaming) {
  if (auto* within = std::get_if<Within>(&value.form)) {
    rename(within->buffer, renaming);
  } else if (auto* fields = std::get_if<Fields>(&value.form)) {
    for (auto& [name, member] : fields->members) {
      rename(name, renaming);
      rename(member, renaming);
    }
  } else if (auto* elements = std::get_if<Elements>(&value.form)) {
    for (Value& item : elements->items)
      rename(item, renaming);
  }
}

void rename(std::map<std::string, Value>& values, const Renaming& renaming) {
  std::map<std::string, Value> renamed;
  for (std::pair<std::string, Value> entry : values) {
    rename(entry.first, renaming);
    rename(entry.second, renaming);
    renamed.insert(std::move(entry));
  }
  values = std::move(renamed);
}

Case renamedBy(const Case& kernelCase, const std::vector<const Edit*>& edits) {
  Renaming renaming;
  for (const Edit* edit : edits) {
    const Replacement& first = edit->replacements.front();
    renaming.emplace(kernelCase.source.slice(first.range),
                     std::get<std::string>(first.pieces.front()));
  }
  Case renamed = applyEdits(kernelCase, edits);
  rename(renamed.kernel, renaming);
  rename(renamed.arguments, renaming);
  rename(renamed.globals, renaming);
  for (std::string& output : renamed.oracle.outputs)
    rename(output, renaming);
  return renamed;
}

Case anonymizedPtx(Workers& workers, Case kernelCase) {
  for (const std::string_view transform :
       {std::string_view("ptx-drop-debug-data"), transforms::tidyPtx})
    for (const Edit& edit : editsOf(workers, kernelCase, transform))
      kernelCase = applyEdit(kernelCase, edit);
  kernelCase.source = Source::verbatim(std::move(kernelCase.source.text), "kernel.ptx");
  return kernelCase;
}

Case anonymized(Workers& workers, const Case& kernelCase) {
  if (kernelCase.compile.isPtx())
    return anonymizedPtx(workers, kernelCase);
  Case blanked = kernelCase;
  for (const Edit& edit : editsOf(workers, kernelCase, transforms::anonymizeStrings))
    blanked = applyEdit(kernelCase, edit);

  const std::vector<Edit> edits = editsOf(workers, blanked, transforms::anonymizeNames);
  std::vector<const Edit*> accepted;
  for (const Edit& edit : edits) {
    accepted.push_back(&edit);
    if (!workers.analyse(renamedBy(blanked, accepted), std::nullopt))
      accepted.pop_back();
  }
  Case result = renamedBy(blanked, accepted);
  result.source = Source::verbatim(std::move(result.source.text));
  return result;
}

} // namespace

void anonymize(Case& result, Reproducer& reproducer, Workers& workers, const OracleContext& context,
               const Goal& goal) {
  result = anonymized(workers, result);
  const Assessment before = reproducer.assessment;
  reproducer = makeReproducer(context, goal, result);
  const Assessment& after = reproducer.assessment;
  if (after.verdict != before.verdict || after.stage != before.stage)
    fail(
        ExitStatus::Negative,
        "without its names the result's verdict is {}, so no ticket is written, and an earlier one "
        "keeps any names that it has",
        nameOf(after.verdict));
}

} // namespace cureduce
