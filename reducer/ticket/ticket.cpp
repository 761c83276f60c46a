#include "reducer/ticket/ticket.h"

#include "reducer/explain/insight.h"
#include "reducer/ticket/measure/boundaries.h"
#include "reducer/ticket/measure/environment.h"
#include "reducer/ticket/measure/listing.h"
#include "reducer/ticket/reduced_ptx.h"
#include "reducer/ticket/text/texts.h"
#include "reducer/ticket/workaround/setting.h"
#include "reducer/ticket/workaround/workaround.h"
#include "reducer/ticket/zip.h"
#include "support/parallel.h"

namespace cureduce {
namespace {

/// The result with the failing build's flags, and with this source.
Case caseOf(const TicketData& data, const std::string& source) {
  Case edited = data.result;
  edited.source = Source::verbatim(source);
  edited.compile = data.assessment().build.compile;
  return edited;
}

/// A self-checking program for the compiler that fails, which its first line builds.
std::string programOf(Tools& tools, const TicketData& data, const std::string& source,
                      std::string_view name) {
  const Case shown = caseOf(data, source);
  const Analysis analysis = tools.analyse(shown, std::nullopt).orFail();
  return (data.onlyNvrtcFails() ? nvrtcReproProgram : reproProgram)(
      shown, analysis.signature, analysis.inputs, data.reproducer.expectation, name);
}

Files twinPrograms(Tools& tools, const TicketData& data) {
  Files programs;
  for (const Twin& twin : data.measurements.twins)
    programs[data.programNameOf(twin)] = programOf(tools, data, twin.source, twin.kind);
  return programs;
}

/// Fills in the differences and where the builds part, and returns the listings in full.
Files compareListings(const TicketContext& context, TicketData& data) {
  Measurements& measured = data.measurements;
  const auto listingFor = [&](const Case& kernelCase) {
    return listingOf(context.workers, kernelCase, data.assessment().build);
  };
  Listing failing;
  Listing passing;
  // The disassembler takes half a second to start.
  runInParallel({[&] { failing = listingFor(data.result); },
                 [&] {
                   if (!measured.twins.empty())
                     passing = listingFor(caseOf(data, measured.twins.front().source));
                 },
                 [&] {
                   measured.parting =
                       partingOf(context.workers, context.oracle, data.result, data.assessment());
                 }},
                context.jobs);
  const std::string twin = measured.twins.empty() ? "" : measured.twins.front().kind;
  Files files{{"repro.ptx.txt", failing.ptx},
              {"repro.sass.txt", failing.sass},
              {twin + ".ptx.txt", passing.ptx},
              {twin + ".sass.txt", passing.sass}};
  measured.ptx = differenceOf(failing.ptx, passing.ptx);
  measured.sass = differenceOf(failing.sass, passing.sass);
  std::erase_if(files, [](const auto& file) { return file.second.empty(); });
  return files;
}

void addWorkaround(const TicketContext& context, const TicketRequest& request,
                   Measurements& measurements) {
  try {
    if (!request.recorded)
      fail(ExitStatus::BadInput, "the history does not hold the original");
    if (request.result.compile.isPtx())
      measurements.setting = findSetting(request.loadOriginal(), request.reproducer);
    else
      measurements.workaround = findWorkaround(context, request.loadOriginal(), *request.recorded,
                                               request.reproducer, measurements.twins);
  } catch (const Error& error) {
    if (error.status() == ExitStatus::Interrupted)
      throw;
    measurements.whyNoSearch = error.what();
  }
}

void addComparisons(const TicketContext& context, const TicketRequest& request, TicketData& data,
                    Files& forVendor) {
  context.announce("ticket: looking for twins, flags and toolkits that pass");
  data.measurements =
      measureBoundaries(context, request.result, request.reproducer, request.otherToolkits);
  if (data.onlyNvrtcFails())
    data.reproducer.files[data.programName()] =
        programOf(context.workers, data, request.result.source.text, "repro_nvrtc");
  context.announce("ticket: comparing the generated code");
  forVendor.merge(twinPrograms(context.workers, data));
  forVendor.merge(compareListings(context, data));
}

/// With many jobs, the three searches run side by side. Else the twins guide the workaround.
void measure(const TicketContext& context, const TicketRequest& request, TicketData& data,
             Files& forVendor) {
  const bool overlap = context.jobs >= manyJobs;
  Measurements others;
  std::vector<std::function<void()>> searches{
      [&] { addComparisons(context, request, data, forVendor); },
      [&] {
        context.announce("ticket: looking for a workaround");
        if (!overlap)
          others.twins = data.measurements.twins;
        addWorkaround(context, request, others);
      }};
  if (const Assessment& assessment = request.reproducer.assessment;
      !data.isPtx() && assessment.failure && assessment.stage == Stage::Ptxas)
    searches.emplace_back([&] {
      context.announce("ticket: reducing the PTX");
      addReducedPtx(context, request.reproducer.assessment, others);
    });
  runInParallel(searches, overlap ? searches.size() : 1);
  Measurements& all = data.measurements;
  all.workaround = std::move(others.workaround);
  for (const auto text : {&Measurements::whyNoSearch, &Measurements::setting,
                          &Measurements::reducedPtx, &Measurements::programOfReducedPtx})
    all.*text = std::move(others.*text);
}

} // namespace

Ticket makeTicket(const TicketContext& context, const TicketRequest& request) {
  const Build& build = request.reproducer.assessment.build;
  TicketData data{.result = request.result,
                  .reproducer = request.reproducer,
                  .version = releaseOf(context.workers, build),
                  .anonymized = request.anonymized,
                  .hadWorkaround = request.hadWorkaround};
  data.environment = environmentOf(request.gpu, build, data.version);

  Files forVendor{{build.compile.sourceName(), request.result.source.text}};
  if (data.blamesCompiler()) {
    measure(context, request, data, forVendor);
    if (data.isPtx())
      data.measurements.writtenPlaces = writtenPlacesOf(request.result.source);
    if (!data.measurements.reducedPtx.empty())
      forVendor.insert({{"reduced.ptx", data.measurements.reducedPtx},
                        {"repro_ptx.cu", data.measurements.programOfReducedPtx}});
  }
  forVendor.insert(data.reproducer.files.begin(), data.reproducer.files.end());

  Ticket ticket{data.measurements};
  ticket.files["ticket.md"] = forVendor["ticket.md"] = ticketText(data);
  ticket.files["ticket.zip"] = zipOf(forVendor);
  ticket.files["report.html"] = reportPage(data, request.recorded);
  if (data.measurements.workaround)
    ticket.files["workaround.patch"] = data.measurements.workaround->patch;
  if (data.onlyNvrtcFails())
    ticket.notes.emplace_back(
        "built by nvcc the result passes, so the ticket's programs use NVRTC");
  if (!data.measurements.whyNoSearch.empty())
    ticket.notes.push_back(fmt::format("{}: {}",
                                       request.hadWorkaround ? "workaround.patch stays as it is"
                                                             : "no workaround was looked for",
                                       data.measurements.whyNoSearch));
  return ticket;
}

} // namespace cureduce
