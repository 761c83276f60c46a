#include "reducer/ticket/ticket.h"

#include "reducer/ticket/boundaries.h"
#include "reducer/ticket/environment.h"
#include "reducer/ticket/listing.h"
#include "reducer/ticket/markdown.h"
#include "reducer/ticket/report.h"
#include "reducer/ticket/workaround.h"
#include "reducer/ticket/zip.h"

namespace cureduce {
namespace {

Case caseOf(const Dossier& dossier, const Twin& twin) {
  Case edited = dossier.result;
  edited.source = Source::verbatim(twin.source);
  edited.compile = dossier.assessment().build.compile;
  return edited;
}

/// Each twin as a program of its own, which its first line builds.
Files twinPrograms(Tools& tools, const Dossier& dossier) {
  Files programs;
  for (const Twin& twin : dossier.measurements.twins) {
    const Case edited = caseOf(dossier, twin);
    const Analysis analysis = tools.analyse(edited, std::nullopt);
    const bool nvrtc = dossier.onlyNvrtcFails();
    programs[twin.kind + (nvrtc ? ".cpp" : ".cu")] = (nvrtc ? nvrtcReproProgram : reproProgram)(
        edited, analysis.signature, analysis.inputs, dossier.conclusion.expectation, twin.kind);
  }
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
  const Listing passing = measured.twins.empty() ? Listing()
                                                 : list(measured.twins.front().kind,
                                                        caseOf(dossier, measured.twins.front()));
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
    dossier.whyNoSearch = error.what();
  }
}

} // namespace

Ticket makeTicket(const Means& means, const TicketRequest& request) {
  const Toolkit& toolkit = request.conclusion.assessment.build.toolkit;
  Dossier dossier{.result = request.result,
                  .conclusion = request.conclusion,
                  .version = means.workshop.nvrtcVersion(toolkit),
                  .anonymized = request.anonymized};
  dossier.environment = environmentOf(request.gpu, toolkit, dossier.version);

  Files forVendor = request.conclusion.files;
  forVendor["kernel.cu"] = request.result.source.text;
  if (blamesCompiler(request.conclusion)) {
    dossier.measurements =
        measureBoundaries(means, request.result, request.conclusion, request.otherToolkits);
    forVendor.merge(twinPrograms(means.workshop, dossier));
    forVendor.merge(compareListings(means.workshop, dossier));
    addWorkaround(means, request, dossier);
  }

  Ticket ticket{dossier.measurements};
  ticket.files["ticket.md"] = forVendor["ticket.md"] = ticketText(dossier);
  ticket.files["ticket.zip"] = zipOf(forVendor);
  ticket.files["report.html"] = reportPage(dossier, request.past);
  if (dossier.measurements.workaround)
    ticket.files["workaround.patch"] = *dossier.measurements.workaround;
  if (!dossier.whyNoSearch.empty())
    ticket.notes.push_back("no workaround was looked for: " + dossier.whyNoSearch);
  return ticket;
}

} // namespace cureduce
