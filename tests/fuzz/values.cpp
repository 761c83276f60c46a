// Reads any text as the tables of a case file that follow its launch. What it accepts, it writes as
// a case and reads again.
#include "kernel/case_file/case_writer.h"
#include "kernel/case_file/toml_entry.h"
#include "support/limits.h"
#include "tests/fuzz/target.h"
#include "tests/helpers/case_folder.h"

namespace cureduce {
namespace {

constexpr std::string_view head = "source = 'kernel.cu'\nlaunch = { grid = 1, block = 1 }\n";

/// Every parameter needs a value, so most types are among the globals, which need none.
const Signature& signature() {
  static const Signature rich = test::signatureOf(
      {"int* out"},
      {"bool flag",     "int8 tiny",      "uint64 wide",   "__int128 huge",    "Mode mode",
       "half h",        "bfloat16 b",     "float f",       "double d",         "Pair pair",
       "Padded padded", "Flags flags",    "Word word",     "Params params",    "Node node",
       "short[4] taps", "int[2][3] grid", "Pair[2] pairs", "float*[2] planes", "void* raw",
       "uint8* text",   "float* reals",   "half* halves",  "bool* bools",      "Mode* modes",
       "Flags* fields", "Word* words",    "Node* list",    "int** rows",       "int a::twin",
       "int b::twin"});
  return rich;
}

struct FolderWithData : test::CaseFolder {
  FolderWithData() { add("data.bin", "sixteen bytes!\xff\x7f"); }
};

/// A case may ask for gigabytes and get them, which would hide the allocations that are faults.
bool needsLittleMemory(const Entry& entry) {
  constexpr std::uint64_t littleCount = 256;
  if (const auto* count = entry.as<std::int64_t>(); count != nullptr && entry.key == "count")
    return std::cmp_less_equal(*count, littleCount) ||
           std::cmp_greater(*count, limits::oneBuffer.most);
  if (entry.as<Entry::List>() != nullptr)
    return std::ranges::all_of(entry.items(), needsLittleMemory);
  return entry.as<Entry::Table>() == nullptr ||
         std::ranges::all_of(entry.members(), needsLittleMemory);
}

Case readCase(const fs::path& folder, bool trusted) {
  const CaseFile file(folder, trusted);
  Case kernelCase = file.outline();
  file.readValues(kernelCase, signature());
  return kernelCase;
}

/// As a stranger's case, which can name no file outside its folder.
std::optional<Case> caseOf(std::string_view tables) {
  static const FolderWithData folder;
  folder.add("case.toml", fmt::format("{}{}", head, tables));
  return unlessRefused(ExitStatus::BadInput, [&] {
    if (!needsLittleMemory(readToml(folder.path() / "case.toml")))
      fail(ExitStatus::BadInput, "too large to try");
    return readCase(folder.path(), /*trusted=*/false);
  });
}

/// All that the device gets, in a form that can be compared.
auto memoryOf(const Case& kernelCase) {
  const Inputs inputs = bind(kernelCase, signature());
  std::vector<std::pair<std::string, Bytes>> contents;
  for (const std::vector<Region>* regions : {&inputs.parameters, &inputs.buffers, &inputs.globals})
    for (const Region& region : *regions)
      contents.emplace_back(region.name, test::numbersIn<std::uint8_t>(region));
  return std::pair(contents, test::pointersIn(inputs));
}

} // namespace

void fuzz(std::string_view input) {
  const std::optional<Case> original = caseOf(input);
  if (!original)
    return;
  const test::CaseFolder copy;
  for (const auto& [name, content] : filesOf(*original, signature()))
    copy.add(name, content);
  const Case reread = readCase(copy.path(), /*trusted=*/true);
  require(memoryOf(reread) == memoryOf(*original), "a written case gives the same inputs");
  require(reread.oracle.expected == original->oracle.expected, "a written case expects the same");
}

} // namespace cureduce
