// cureduce explain

#include "cli/case_argument.h"
#include "reducer/explain/insight_views.h"

namespace cureduce::cli {
namespace {

struct ExplainArguments {
  Target target;
  std::optional<std::string> element;
  std::optional<std::string> page;
};

ExitStatus explainElement(const ExplainArguments& arguments, const Common& common) {
  if (arguments.page && fs::path(*arguments.page).extension() != ".html")
    fail(ExitStatus::BadInput, "-o names a page, so it must end in .html");
  Workers workers = common.workers();
  const CaseArgument argument(workers, arguments.target.resolved(common, "explain"), common);
  const LoadedCase loaded = argument.load();
  std::ranges::for_each(loaded.notes, printNote);
  const Insight insight = insightInto(workers, loaded, arguments.element);
  const Source& source = loaded.kernelCase.source;
  if (arguments.page)
    writeFile(*arguments.page, pageOf(insight, source));
  if (common.json)
    printJson(jsonOf(insight, source));
  else
    fmt::print("{}", textOf(insight, source));
  return ExitStatus::Done;
}

} // namespace

void addExplain(Program& program) {
  auto [command, arguments] =
      program.add("explain", "Show how an element got its value", explainElement);
  arguments.target.addTo(command);
  addOption(command, "--element", "ELEMENT", arguments.element,
            "Such as 'out[5]'; by default the first that is wrong, or else NaN or infinite");
  addOption(command, "-o,--output", "FILE", arguments.page, "Also write a page, FILE.html");
}

} // namespace cureduce::cli
