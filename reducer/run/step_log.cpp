#include "reducer/run/step_log.h"

#include "reducer/result/line_map.h"
#include "reducer/result/stored_case.h"

namespace cureduce {
namespace {

Files forTheUser(Files stored, const Source& source) {
  stored.erase(originsFile);
  stored["linemap.json"] = lineMapOf(source);
  return stored;
}

} // namespace

StepLog::StepLog(Workers& workers, History& history, const LoadedCase& loaded,
                 const fs::path& output, bool resume, const Stopwatch& clock)
    : workers_(workers), history_(history), loaded_(loaded), clock_(clock),
      original_(digestOf(filesOf(loaded.kernelCase, workers.signatureOf(loaded.kernelCase)))),
      folder_(output, original_) {
  const std::optional<RunRecord> earlier = resume ? history.lastRunInto(folder()) : std::nullopt;
  if (!earlier)
    return;
  if (earlier->original != original_)
    fail(ExitStatus::BadInput, "run {} cannot be resumed: the case has changed since", earlier->id);
  if (earlier->device != nameOf(loaded.context.device) ||
      earlier->toolkit != loaded.context.toolkit.nvrtcLibrary)
    fail(ExitStatus::BadInput, "run {} cannot be resumed: it used the {} and {}", earlier->id,
         earlier->device, earlier->toolkit);
  run_ = earlier->id;
  if (const std::vector<StepRecord> steps = history.steps(*run_); !steps.empty()) {
    steps_ = steps.back().number + 1;
    earlierSeconds_ = steps.back().seconds;
  }
}

RunId StepLog::begin() {
  if (!run_)
    run_ = history_.beginRun({.started = std::time(nullptr),
                              .casePath = fs::absolute(loaded_.caseFile).lexically_normal(),
                              .output = folder(),
                              .original = original_,
                              .device = std::string(nameOf(loaded_.context.device)),
                              .toolkit = loaded_.context.toolkit.nvrtcLibrary});
  return *run_;
}

Case StepLog::caseAt(std::uint32_t step) {
  flush();
  return restoreCase(workers_, history_.files(*run_, step));
}

std::uint32_t StepLog::addStep(const JudgedCase& judged, const std::string& transform) {
  flush();
  const Size& size = judged.assessment.size;
  const StepRecord step{steps_, transform, size.tokens, size.threads,
                        earlierSeconds_ + clock_.seconds()};
  writing_ = std::async(std::launch::async, [this, step, kernelCase = judged.kernelCase,
                                             signature = signatureOf(judged)] {
    Files stored = storedFilesOf(kernelCase, signature);
    history_.addStep(*run_, step, stored);
    folder_.publish(forTheUser(std::move(stored), kernelCase.source));
  });
  return steps_++;
}

void StepLog::flush() {
  if (writing_.valid())
    writing_.get();
}

void StepLog::publish(const JudgedCase& judged, Files others) {
  flush();
  const Case& kernelCase = judged.kernelCase;
  Files files = forTheUser(storedFilesOf(kernelCase, signatureOf(judged)), kernelCase.source);
  files.merge(others);
  folder_.publish(files);
}

Signature StepLog::signatureOf(const JudgedCase& judged) const {
  return judged.assessment.signature ? *judged.assessment.signature
                                     : workers_.signatureOf(judged.kernelCase);
}

} // namespace cureduce
