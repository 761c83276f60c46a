#include "reducer/ticket/ticket.h"

#include "reducer/ticket/measure/boundaries.h"
#include "reducer/ticket/measure/environment.h"
#include "reducer/ticket/measure/listing.h"
#include "reducer/ticket/text/markdown.h"
#include "reducer/ticket/text/report.h"
#include "reducer/ticket/workaround/workaround.h"
#include "reducer/ticket/zip.h"

namespace cureduce {
namespace {

/// The result with the failing build's flags, and with this source.
Case caseOf(const Dossier& dossier, const std::string& source) {
  Case edited = dossier.result;
  edited.source = Source::verbatim(source);
  edited.compile = dossier.assessment().build.compile;
  return edited;
}

/// A self-checking program for the compiler that fails, which its first line builds.
std::string programOf(Tools& tools, const Dossier& dossier, const std::string& source,
                      std::string_view name) {
  const Case shown = caseOf(dossier, source);
  const Analysis analysis = tools.analyse(shown, std::nullopt);
  return (dossier.onlyNvrtcFails() ? nvrtcReproProgram : reproProgram)(
      shown, analysis.signature, analysis.inputs, dossier.conclusion.expectation, name);
}

Files twinPrograms(Tools& tools, const Dossier& dossier) {
  Files programs;
  for (const Twin& twin : dossier.measurements.twins)
    programs[dossier.programNameOf(twin)] = programOf(tools, dossier, twin.source, twin.kind);
  return programs;
}

/// Fills in the differences, and returns the listings in full.
Files compareListings(Tools& tools, Dossier& dossier) {
  Measurements& measured = dossier.measurements;
  Files files;
  const auto list = [&](const std::string& name, const Case& kernelCase) {
    Listing listing = listingOf(tools, kernelCase, dossier.assessment().build);
    files.insert({{name + ".ptx.txt", listing.ptx}, {name + ".sass.txt", listing.sass}});
    return listing;
  };
  const Listing failing = list("repro", dossier.result);
  const Listing passing =
      measured.twins.empty()
          ? Listing()
          : list(measured.twins.front().kind, caseOf(dossier, measured.twins.front().source));
  measured.ptx = differenceOf(failing.ptx, passing.ptx);
  measured.sass = differenceOf(failing.sass, passing.sass);
  std::erase_if(files, [](const auto& file) { return file.second.empty(); });
  return files;
}

void addWorkaround(const Means& means, const TicketRequest& request, Dossier& dossier) {
  try {
    if (!request.past)
      fail(ExitStatus::BadInput, "the history does not hold the original");
    dossier.measurements.workaround =
        findWorkaround(means, request.loadOriginal(), *request.past, request.conclusion,
                       dossier.measurements.twins);
  } catch (const Error& error) {
    if (error.status() == ExitStatus::Interrupted)
      throw;
    dossier.measurements.whyNoSearch = error.what();
  }
}

} // namespace

Ticket makeTicket(const Means& means, const TicketRequest& request) {
  const Toolkit& toolkit = request.conclusion.assessment.build.toolkit;
  Dossier dossier{.result = request.result,
                  .conclusion = request.conclusion,
                  .version = means.workshop.nvrtcVersion(toolkit),
                  .anonymized = request.anonymized,
                  .hadWorkaround = request.hadWorkaround};
  dossier.environment = environmentOf(request.gpu, toolkit, dossier.version);

  Files forVendor{{"kernel.cu", request.result.source.text}};
  if (dossier.blamesCompiler()) {
    means.announce("ticket: looking for twins, flags and toolkits that pass");
    dossier.measurements =
        measureBoundaries(means, request.result, request.conclusion, request.otherToolkits);
    if (dossier.onlyNvrtcFails())
      dossier.conclusion.files[dossier.programName()] =
          programOf(means.workshop, dossier, request.result.source.text, "repro_nvrtc");
    means.announce("ticket: comparing the generated code");
    forVendor.merge(twinPrograms(means.workshop, dossier));
    forVendor.merge(compareListings(means.workshop, dossier));
    means.announce("ticket: looking for a workaround");
    addWorkaround(means, request, dossier);
  }
  forVendor.insert(dossier.conclusion.files.begin(), dossier.conclusion.files.end());

  Ticket ticket{dossier.measurements};
  ticket.files["ticket.md"] = forVendor["ticket.md"] = ticketText(dossier);
  ticket.files["ticket.zip"] = zipOf(forVendor);
  ticket.files["report.html"] = reportPage(dossier, request.past);
  if (dossier.measurements.workaround)
    ticket.files["workaround.patch"] = dossier.measurements.workaround->patch;
  if (dossier.onlyNvrtcFails())
    ticket.notes.emplace_back(
        "built by nvcc the result passes, so the ticket's programs use NVRTC");
  if (!dossier.measurements.whyNoSearch.empty())
    ticket.notes.push_back(fmt::format("{}: {}",
                                       request.hadWorkaround ? "workaround.patch stays as it is"
                                                             : "no workaround was looked for",
                                       dossier.measurements.whyNoSearch));
  return ticket;
}

} // namespace cureduce
