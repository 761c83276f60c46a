#include "oracle/cut_down.h"

#include "frontend/tokens.h"
#include "oracle/emulator/cluster_grid.h"
#include "oracle/evidence/answer.h"
#include "ptx/listing.h"

#include <llvm/ADT/STLExtras.h>

namespace cureduce {
namespace {

using Blocks = std::vector<std::uint64_t>;
using Test = llvm::function_ref<bool(std::span<const std::uint64_t>)>;

/// One block that passes the test, or else two that do so together. All of them pass it.
Blocks fewestOf(std::span<const std::uint64_t> blocks, Test shows) {
  if (blocks.size() == 1 || shows(blocks.first(1)))
    return {blocks.front()};
  if (shows(blocks.last(1)))
    return {blocks.back()};
  while (blocks.size() > 1) {
    const std::span front = blocks.first(blocks.size() / 2);
    const std::span back = blocks.subspan(front.size());
    if (shows(front)) {
      blocks = front;
    } else if (shows(back)) {
      blocks = back;
    } else {
      const std::uint64_t& last = *llvm::partition_point(back, [&](const std::uint64_t& end) {
        return &end != &blocks.back() && !shows({blocks.data(), &end + 1});
      });
      return {*std::prev(llvm::partition_point(front,
                                               [&](const std::uint64_t& start) {
                                                 return &start == blocks.data() ||
                                                        shows({&start, &last + 1});
                                               })),
              last};
    }
  }
  return {blocks.front()};
}

/// An index of the whole launch, as that of the small launch along `source`, times `factor`, plus
/// `offset`. No compiler can fold that.
struct IndexRule {
  bool isSize = false;
  char axis = 'x';
  char source = 'x';
  std::uint32_t factor = 1;
  std::uint32_t offset = 0;
};

std::vector<IndexRule> rulesFor(const Launch& whole, Dim3 grid, const Blocks& blocks) {
  const Dim3 first = placeIn(whole.grid, blocks.front());
  const Dim3 last = placeIn(whole.grid, blocks.back());
  std::vector<IndexRule> rules;
  for (const auto& [axis, size] : {std::pair('x', &Dim3::x), {'y', &Dim3::y}, {'z', &Dim3::z}}) {
    if (blocks.size() > 1)
      rules.push_back({false, axis, 'x', last.*size - first.*size, first.*size});
    else if (first.*size != 0)
      rules.push_back({false, axis, axis, 1, first.*size});
    if (whole.grid.*size != grid.*size)
      rules.push_back({true, axis, axis, 1, whole.grid.*size - grid.*size});
  }
  return rules;
}

void applyToCuda(const std::vector<IndexRule>& rules, const Source& source, Edit& edit) {
  const std::vector<Range> tokens = tokensOf(source.text);
  for (std::size_t at = 0; at + 2 < tokens.size(); ++at)
    for (const auto& [isSize, axis, from, factor, offset] : rules)
      if (const std::string_view name = isSize ? "gridDim" : "blockIdx";
          source.slice(tokens[at]) == name &&
          (at == 0 || !llvm::is_contained({".", "->", "::"}, source.slice(tokens[at - 1]))) &&
          source.slice(tokens[at + 1]) == "." &&
          source.slice(tokens[at + 2]) == std::string(1, axis))
        edit.replace({tokens[at].begin, tokens[at + 2].end},
                     {fmt::format("({}.{}{} + {}u)", name, from,
                                  factor != 1 ? fmt::format(" * {}u", factor) : "", offset)});
}

/// Compilers read a special register with a `mov` of 32 bits.
void applyToPtx(const std::vector<IndexRule>& rules, const Source& source, Edit& edit) {
  for (const ptx::Item& item : ptx::readListing(source.text))
    for (const ptx::Line& line : item.body)
      for (const auto& [isSize, axis, from, factor, offset] : rules)
        if (const std::string_view name = isSize ? "%nctaid" : "%ctaid";
            line.opcode() == "mov" && line.name.ends_with("32") &&
            line.operands.back() == fmt::format("{}.{}", name, axis)) {
          const auto begin = static_cast<std::uint32_t>(line.text.data() - source.text.data());
          edit.replace(
              {begin, begin + static_cast<std::uint32_t>(line.text.size())},
              {fmt::format("{0} mov.u32 {1}, {2}.{3};\n  {0} mad.lo.u32 {1}, {1}, {4}, {5};",
                           line.guard, line.operands.front(), name, from, factor, offset)});
        }
}

/// Buffers with the same content may be one blob, so they are told apart by their names.
void keepOnly(Value& value, const std::string& name, const std::map<std::string, Blob>& contents) {
  if (auto* fields = std::get_if<Fields>(&value.form))
    for (auto& [member, part] : fields->members)
      keepOnly(part, name + "." + member, contents);
  if (auto* elements = std::get_if<Elements>(&value.form)) {
    for (auto [index, item] : llvm::enumerate(elements->items))
      keepOnly(item, fmt::format("{}.{}", name, index), contents);
    if (const auto content = contents.find(name);
        content != contents.end() && elements->items.empty())
      elements->raw = content->second;
  }
}

void keepOnlyUsedData(Case& kernelCase, const Analysis& part) {
  std::map<std::string, Blob> contents;
  for (const auto& [buffer, footprint] : llvm::zip(part.inputs.buffers, part.outcome.footprints))
    if (buffer.content.isLarge())
      contents[buffer.name] = patched({}, buffer.content.size(), buffer.content,
                                      unionOf(footprint->reads, footprint->writes));
  for (auto* values : {&kernelCase.arguments, &kernelCase.globals})
    for (auto& [name, value] : *values)
      keepOnly(value, name, contents);
}

std::string nameOfBlock(Dim3 grid, std::uint64_t number) {
  const auto [x, y, z] = placeIn(grid, number);
  return grid.z > 1   ? fmt::format("({}, {}, {})", x, y, z)
         : grid.y > 1 ? fmt::format("({}, {})", x, y)
                      : std::to_string(x);
}

class Cutter {
public:
  Cutter(const OracleContext& context, const Case& kernelCase, const Assessment& assessment)
      : context_(context), case_(kernelCase), assessment_(assessment) {}

  std::optional<CutDown> run() const {
    const Launch& whole = case_.launch;
    const Blocks blocks = guiltyBlocks();
    if (blocks.empty() || whole.cooperative || (blocks.size() > 1 && whole.cluster != Dim3{}))
      return std::nullopt;
    Edit edit{.launch = whole};
    edit.launch->grid = blocks.size() > 1 ? Dim3{2} : whole.cluster;
    (case_.compile.isPtx() ? applyToPtx : applyToCuda)(rulesFor(whole, edit.launch->grid, blocks),
                                                       case_.source, edit);
    CutDown cut{applyEdit(case_, edit), blocks,
                "the launch cut to block " + nameOfBlock(whole.grid, blocks.front())};
    if (blocks.size() > 1)
      cut.change += " and block " + nameOfBlock(whole.grid, blocks.back());
    cut.kernelCase.compile = assessment_.build.compile;
    dropAnswer(cut.kernelCase.oracle);
    if (llvm::any_of(assessment_.analysis.inputs.buffers,
                     [](const Region& buffer) { return buffer.content.isLarge(); }))
      keepOnlyUsedData(cut.kernelCase, analyse(blocks, true).orFail());
    return context_.tools.analyse(cut.kernelCase, std::nullopt) ? std::optional(cut) : std::nullopt;
  }

private:
  Answer<Analysis> analyse(std::span<const std::uint64_t> blocks, bool check) const {
    return context_.tools.analyse(case_,
                                  emulator::Options{.check = check,
                                                    .maxSteps = context_.maxSteps,
                                                    .blocks = {blocks.begin(), blocks.end()}});
  }

  Blocks judgedBlocks() const {
    Blocks blocks = assessment_.analysis.outcome.blocks;
    const emulator::ClusterGrid grid(case_.launch.grid, case_.launch.cluster);
    while (!assessment_.isPartial() && blocks.size() < grid.size().volume())
      blocks.push_back(grid.firstBlockOf(blocks.size()));
    return blocks;
  }

  Blocks guiltyBlocks() const {
    if (const Finding* wanted = firstNotAllowed(assessment_.findings(), case_.oracle))
      return fewestOf(judgedBlocks(), [&](std::span<const std::uint64_t> blocks) {
        const Answer<Analysis> part = analyse(blocks, true);
        return part && llvm::any_of((*part).outcome.findings, [&](const Finding& finding) {
                 return finding.kind == wanted->kind && finding.location == wanted->location;
               });
      });
    if (!assessment_.failure || !assessment_.failure->mismatch)
      return assessment_.suspectBlock ? Blocks{*assessment_.suspectBlock} : Blocks{};
    const WrongElement& element = assessment_.failure->mismatch->element;
    const std::vector<Region>& buffers = assessment_.analysis.inputs.buffers;
    const std::size_t buffer =
        std::ranges::find(buffers, element.buffer, &Region::name) - buffers.begin();
    if (buffer == buffers.size())
      return {};
    return fewestOf(judgedBlocks(), [&](std::span<const std::uint64_t> blocks) {
      const Answer<Analysis> part = analyse(blocks, false);
      return part && buffer < (*part).outcome.footprints.size() &&
             overlap({{element.byteOffset, element.byteOffset + element.size}},
                     (*part).outcome.footprints[buffer]->writes);
    });
  }

  const OracleContext& context_;
  const Case& case_;
  const Assessment& assessment_;
};

} // namespace

bool isLarge(const Assessment& assessment) {
  constexpr std::uint64_t manySteps = 300'000'000;
  const auto& [signature, warnings, inputs, outcome, unsetReads] = assessment.analysis;
  return !outcome.blocks.empty() ||
         (outcome.steps > manySteps && inputs.launch.grid.volume() > 2) ||
         llvm::any_of(inputs.buffers,
                      [](const Region& buffer) { return buffer.content.file() != nullptr; });
}

std::optional<CutDown> cutDown(const OracleContext& context, const Case& kernelCase,
                               const Assessment& assessment) {
  return Cutter(context, kernelCase, assessment).run();
}

} // namespace cureduce
