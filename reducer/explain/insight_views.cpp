#include "reducer/explain/insight_views.h"

#include "kernel/values/element_text.h"

#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>

namespace cureduce {
namespace {

using Role = DerivationStep::Role;

constexpr std::size_t mostLinesOfTable = 34;
constexpr std::size_t mostReadsListed = 3;
constexpr std::size_t widestCode = 100;

/// One line of the user's. Several lines of PTX may stand for it.
struct Row {
  Place place;
  std::string code;
  DerivationStep step;
  std::optional<std::string> onDevice;
};

Place writtenPlaceOf(const Source& source, Location location) {
  const Place written = source.writtenPlaceOf(source.offsetOf(location));
  return written.line != 0 ? written : source.placeOf(location);
}

std::string nthLineOf(llvm::StringRef text, std::uint32_t number) {
  for (; number > 1 && !text.empty(); --number)
    text = text.split('\n').second;
  return text.split('\n').first.trim().str();
}

/// As the user wrote it, where that file is at hand.
std::string codeOf(const Source& source, Location location) {
  const Place place = writtenPlaceOf(source, location);
  const auto file = llvm::MemoryBuffer::getFile(place.file);
  return file ? nthLineOf((*file)->getBuffer(), place.line) : nthLineOf(source.text, location.line);
}

std::vector<Row> rowsOf(const Derivation& derivation, const Source& source,
                        const std::optional<std::pair<std::size_t, std::string>>& parting = {}) {
  std::vector<Row> rows;
  for (const auto [index, step] : llvm::enumerate(derivation.steps)) {
    // The end of a function or a loop has instructions of the compiler's own.
    if (codeOf(source, step.location) == "}" && (!parting || parting->first != index))
      continue;
    const Place place = writtenPlaceOf(source, step.location);
    auto row = std::ranges::find(rows, place, &Row::place);
    if (row == rows.end()) {
      row = rows.insert(row, {place, codeOf(source, step.location), step});
    } else {
      std::vector<ElementId> reads;
      std::ranges::set_union(row->step.reads, step.reads, std::back_inserter(reads));
      if (step.role <= row->step.role && !step.value.empty())
        std::tie(row->step, row->code) = std::pair(step, codeOf(source, step.location));
      row->step.reads = std::move(reads);
    }
    if (parting && parting->first == index)
      row->onDevice = parting->second;
  }
  std::ranges::sort(rows, {}, &Row::place);
  return rows;
}

std::string nameOf(const Inputs& inputs, ElementId element) {
  const Region& buffer = inputs.buffers[element.buffer];
  return isArray(buffer) ? fmt::format("{}[{}]", buffer.name, element.index) : buffer.name;
}

/// A few with their values; of many, the first, the last and the distance between them.
std::string textOfReads(const Inputs& inputs, llvm::ArrayRef<ElementId> reads) {
  std::vector<std::string> parts;
  while (!reads.empty()) {
    const auto own =
        reads.take_while([&](ElementId read) { return read.buffer == reads[0].buffer; });
    reads = reads.drop_front(own.size());
    const Region& buffer = inputs.buffers[own[0].buffer];
    if (own.size() <= mostReadsListed) {
      for (const ElementId read : own)
        parts.push_back(fmt::format(
            "{} = {}", nameOf(inputs, read),
            textOfElement(inputs.types, buffer.type, buffer.content.bytes(), read.index)));
      continue;
    }
    const std::uint64_t distance = own[1].index - own[0].index;
    const bool isRegular = std::ranges::adjacent_find(own, [&](ElementId one, ElementId next) {
                             return next.index - one.index != distance;
                           }) == own.end();
    parts.push_back(fmt::format("{} elements from {} to {}{}", own.size(),
                                nameOf(inputs, own.front()), nameOf(inputs, own.back()),
                                !isRegular     ? ", at uneven distances"
                                : distance > 1 ? fmt::format(", {} apart", distance)
                                               : ""));
  }
  return llvm::join(parts, ", ");
}

std::string textOfThread(const ThreadId& id) {
  return fmt::format("thread ({},{},{}) of block ({},{},{})", id.thread.x, id.thread.y, id.thread.z,
                     id.block.x, id.block.y, id.block.z);
}

/// The name or the operator that starts there.
std::string operationAt(const Source& source, Location location) {
  const llvm::StringRef rest = llvm::StringRef(source.text).substr(source.offsetOf(location));
  const llvm::StringRef name = rest.take_while(
      [](char next) { return llvm::isAlnum(next) || llvm::StringRef("_.:").contains(next); });
  return (name.empty()
              ? rest.take_while([](char next) { return llvm::StringRef("+-*/=").contains(next); })
              : name)
      .str();
}

std::string headOf(const Insight& insight, const Derivation& derivation, bool isMain) {
  std::string text =
      fmt::format("{} is {}", nameOf(insight.inputs, derivation.element), derivation.value);
  if (isMain && insight.expected)
    text += ", not the expected " + *insight.expected;
  if (isMain && insight.onDevice)
    text += ", and on the device " + *insight.onDevice;
  return text + (derivation.writer ? "; it was written by " + textOfThread(*derivation.writer)
                                   : "; no thread has written it");
}

std::vector<std::string> remarksOn(const Insight& insight, const Source& source) {
  const Derivation& derivation = insight.derivation;
  std::vector<std::string> remarks;
  for (const auto& [location, value, operands] : derivation.nonFinite) {
    const Place place = writtenPlaceOf(source, location);
    remarks.push_back(fmt::format("{}:{}: the first {} {}", place.file, place.line,
                                  value.ends_with("nan") ? "NaN" : "infinity",
                                  operands.empty() ? "is an input or a constant"
                                                   : fmt::format("comes from `{}` of {}",
                                                                 operationAt(source, location),
                                                                 fmt::join(operands, " and "))));
  }
  if (insight.onDevice && !insight.parting)
    remarks.emplace_back("no line is known at which the device parts; for a fault of ptxas, "
                         "`cureduce reduce` finds the line");
  if (derivation.otherBlocks != 0)
    remarks.push_back(
        fmt::format("{} other blocks wrote it before, and what they left is shown as a read",
                    derivation.otherBlocks));
  if (derivation.hasMatrices)
    remarks.emplace_back("a matrix instruction has a part, so the reads hold all of its tiles");
  if (!derivation.ranWhole)
    remarks.emplace_back("the launch is large, so only the writer's block was run");
  return remarks;
}

/// What the views show, all as text.
PageData contentOf(const Insight& insight, const Source& source) {
  const std::optional<Derivation>& neighbour = insight.neighbour;
  std::vector<Row> rows = rowsOf(insight.derivation, source, insight.parting);
  const std::vector<Row> others = neighbour ? rowsOf(*neighbour, source) : std::vector<Row>();
  // A line that only the neighbour runs may be the one that is missing.
  for (const Row& other : others)
    if (std::ranges::count(rows, other.place, &Row::place) == 0)
      rows.insert(std::ranges::lower_bound(rows, other.place, {}, &Row::place),
                  {other.place, other.code, {.role = other.step.role, .value = "-"}});
  PageData content{{"title", headOf(insight, insight.derivation, true)},
                   {"element", nameOf(insight.inputs, insight.derivation.element)},
                   {"neighbour", neighbour ? nameOf(insight.inputs, neighbour->element) : ""},
                   {"besides", neighbour ? headOf(insight, *neighbour, false) : ""},
                   {"pattern", insight.pattern},
                   {"map", llvm::join(insight.map, "\n")},
                   {"remarks", remarksOn(insight, source)},
                   {"rows", PageData::array()}};
  for (const auto& [place, code, step, onDevice] : rows) {
    const auto other = std::ranges::find(others, place, &Row::place);
    std::vector<std::string> details;
    if (step.times > 1)
      details.push_back(
          fmt::format("{} times{}", step.times,
                      step.threads > 1 ? fmt::format(" in {} threads", step.threads) : ""));
    if (!step.choice.empty())
      details.push_back("as " + step.choice);
    if (!step.reads.empty())
      details.push_back("reads " + textOfReads(insight.inputs, step.reads));
    if (other != others.end() && !other->step.reads.empty() && other->step.reads != step.reads)
      details.push_back("the neighbour reads " + textOfReads(insight.inputs, other->step.reads));
    if (onDevice)
      details.push_back("here the device parts from the reference, with " + *onDevice);
    content["rows"].push_back(
        {{"place", fmt::format("{}:{}", fs::path(place.file).filename().string(), place.line)},
         {"code", code},
         // What a full screen drops last comes first.
         {"rank", onDevice              ? 0
                  : !step.reads.empty() ? 1
                                        : 2 + int(step.role)},
         {"value", step.value},
         {"other", other != others.end() ? other->step.value
                   : neighbour           ? "-"
                                         : ""},
         {"details", llvm::join(details, "; ")},
         {"isLong",
          !step.reads.empty() || onDevice || (other != others.end() && !other->step.reads.empty())},
         {"parts", onDevice.has_value()}});
  }
  return content;
}

} // namespace

std::string textOfPattern(const Insight& insight) {
  std::string text;
  for (const std::string& line : llvm::concat<const std::string>(insight.pattern, insight.map))
    text += fmt::format("  {}\n", line);
  return text;
}

std::string textOf(const Insight& insight, const Source& source) {
  const PageData content = contentOf(insight, source);
  std::vector<PageData> rows = content["rows"];
  const std::size_t all = rows.size();
  const auto linesOf = [](const PageData& row) { return row["isLong"] ? 2UL : 1UL; };
  while (llvm::sum_of(llvm::map_range(rows, linesOf)) > mostLinesOfTable)
    rows.erase(std::ranges::max_element(
        rows, {}, [](const PageData& row) { return row["rank"].get<int>(); }));
  const auto field = [](const PageData& row, const char* key) {
    return row[key].get<std::string>();
  };
  std::string text = field(content, "title") + "\n";
  if (insight.neighbour)
    text += fmt::format("its neighbour {}\n", field(content, "besides"));
  rows.insert(rows.begin(), PageData{{"place", ""},
                                     {"value", content["element"]},
                                     {"other", content["neighbour"]},
                                     {"code", ""},
                                     {"details", ""},
                                     {"isLong", false}});
  const auto widthOf = [&](const char* key) {
    return std::ranges::max(
        rows | std::views::transform([&](const PageData& row) { return field(row, key).size(); }));
  };
  for (const PageData& row : llvm::ArrayRef(rows).take_front(all == 0 ? 0 : rows.size())) {
    const std::string code = field(row, "code");
    const std::string line =
        fmt::format("{:<{}}  {:>{}}  {:>{}}  {}", field(row, "place"), widthOf("place"),
                    field(row, "value"), widthOf("value"), field(row, "other"), widthOf("other"),
                    code.size() > widestCode ? code.substr(0, widestCode - 3) + "..." : code);
    text += llvm::StringRef(line).rtrim();
    if (row["isLong"])
      text += fmt::format("\n{:{}}", "", widthOf("place"));
    text += field(row, "details").empty() ? "\n" : fmt::format("  ({})\n", field(row, "details"));
  }
  if (all >= rows.size())
    text += fmt::format("and {} more lines, which --json and -o show\n", all + 1 - rows.size());
  for (const PageData& remark : content["remarks"])
    text += remark.get<std::string>() + "\n";
  return text + textOfPattern(insight);
}

PageData jsonOf(const Insight& insight, const Source& source) {
  const auto jsonOfElement = [&](ElementId element) {
    return PageData{{"buffer", insight.inputs.buffers[element.buffer].name},
                    {"index", element.index}};
  };
  const auto jsonOfDerivation = [&](const Derivation& derivation, const std::vector<Row>& rows) {
    const auto triple = [&](Dim3 ThreadId::* part) {
      const Dim3 place = derivation.writer.value_or(ThreadId{}).*part;
      return derivation.writer ? PageData{place.x, place.y, place.z} : PageData();
    };
    PageData json{{"element", jsonOfElement(derivation.element)},
                  {"value", derivation.value},
                  {"block", triple(&ThreadId::block)},
                  {"thread", triple(&ThreadId::thread)},
                  {"steps", PageData::array()},
                  {"reads", PageData::array()}};
    for (const auto& [place, code, step, onDevice] : rows) {
      json["steps"].push_back(
          {{"file", place.file},
           {"line", place.line},
           {"value", step.value},
           {"code", code},
           {"role", std::array{"value", "index", "decision"}.at(std::size_t(step.role))},
           {"times", step.times},
           {"threads", step.threads}});
      if (onDevice)
        json["steps"].back()["device_value"] = *onDevice;
      for (const ElementId read : step.reads)
        json["reads"].emplace_back(jsonOfElement(read))["line"] = place.line;
    }
    return json;
  };
  PageData json =
      jsonOfDerivation(insight.derivation, rowsOf(insight.derivation, source, insight.parting));
  json.update(
      {{"expected", insight.expected ? PageData(*insight.expected) : PageData()},
       {"neighbour", insight.neighbour
                         ? jsonOfDerivation(*insight.neighbour, rowsOf(*insight.neighbour, source))
                         : PageData()},
       {"pattern", insight.pattern},
       {"notes", remarksOn(insight, source)},
       {"non_finite", PageData::array()}});
  for (const auto& [location, value, operands] : insight.derivation.nonFinite) {
    const Place place = writtenPlaceOf(source, location);
    json["non_finite"].push_back({{"file", place.file},
                                  {"line", place.line},
                                  {"value", value},
                                  {"operation", operationAt(source, location)},
                                  {"operands", operands}});
  }
  return json;
}

std::string pageOf(const Insight& insight, const Source& source) {
  return renderPage("explain", contentOf(insight, source));
}

} // namespace cureduce
