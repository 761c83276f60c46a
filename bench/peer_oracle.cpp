// Lends cureduce's oracle to another reducer, so that both are judged by one test at one cost.
//
//   peer_oracle CASE FOLDER
//
// Writes the case's source to FOLDER/start. Then, for each line of FOLDER/requests that names a
// file, it writes 0 (kept) or 1 to that name plus ".reply". Both are named pipes. After the line
// "end" it prints the tokens of FOLDER/result, whether that is kept, and its counts.

#include "oracle/goals/judge.h"
#include "workers/loading.h"

#include <atomic>
#include <csignal>
#include <fstream>
#include <iostream>
#include <thread>

using namespace cureduce;

namespace {

class PeerOracle {
public:
  PeerOracle(const fs::path& program, const fs::path& casePath)
      : workers_(program, findToolkit()), loaded_(loadCase(workers_, casePath, {})),
        start_(measureOriginal(loaded_.context, loaded_.kernelCase, true)),
        quickGoal_(shortcutTo(start_.goal).value_or(start_.goal)),
        signature_(workers_.signatureOf(start_.original)),
        maxSteps_(
            4 *
            judge(loaded_.context, quickGoal_, start_.original, {loaded_.context.maxSteps}).steps) {
  }

  const std::string& startText() const { return start_.original.source.text; }

  CandidateAssessment rule(std::string text, bool confirm) {
    Case candidate = start_.original;
    candidate.source = Source::verbatim(std::move(text));
    if (!candidate.compile.isPtx())
      candidate.kernel.clear();
    CandidateAssessment assessment =
        judge(loaded_.context, confirm ? start_.goal : quickGoal_, candidate, {maxSteps_});
    // Peers rename parameters and know nothing of the case file, so values then go by position.
    if (assessment.verdict == CandidateVerdict::Invalid && !candidate.compile.isPtx() &&
        !assessment.reason.starts_with("the source") && bindByPosition(candidate))
      assessment =
          judge(loaded_.context, confirm ? start_.goal : quickGoal_, candidate, {maxSteps_});
    ++tests;
    compiles += assessment.compiled ? 1 : 0;
    return assessment;
  }

  std::atomic<unsigned> tests = 0;
  std::atomic<unsigned> compiles = 0;

private:
  bool bindByPosition(Case& candidate) {
    try {
      const std::vector<Variable> renamed = workers_.signatureOf(candidate).parameters;
      for (std::size_t at = 0; at < std::min(renamed.size(), signature_.parameters.size()); ++at)
        candidate.arguments[renamed[at].name] =
            start_.original.arguments.at(signature_.parameters[at].name);
      return true;
    } catch (const Error&) {
      return false;
    }
  }

  Workers workers_;
  LoadedCase loaded_;
  Start start_;
  Goal quickGoal_;
  Signature signature_;
  std::uint64_t maxSteps_;
};

void answer(PeerOracle& oracle, const std::string& path) {
  try {
    writeFile(path + ".reply", oracle.rule(readFile(path), false).kept() ? "0\n" : "1\n");
  } catch (const Error& error) {
    // The peer has cancelled this test, and removed its files.
    std::cerr << error.what() << '\n';
  }
}

} // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: peer_oracle CASE FOLDER\n";
    return 2;
  }
  std::signal(SIGPIPE, SIG_IGN);
  const fs::path folder = argv[2];
  PeerOracle oracle(fs::read_symlink(ownProgram).parent_path() / "cureduce", argv[1]);
  writeFile(folder / "start", oracle.startText());
  std::cout << "ready\n" << std::flush;

  // Opened for writing too, so that the pipe does not end between two tests.
  std::fstream requests(folder / "requests");
  for (std::string path; std::getline(requests, path) && path != "end";)
    std::thread(answer, std::ref(oracle), path).detach();

  const CandidateAssessment result = oracle.rule(readFile(folder / "result"), true);
  std::cout << fmt::format("{} {} {} {}\n", result.size.tokens, nameOf(result.verdict),
                           oracle.tests.load(), oracle.compiles.load())
            << std::flush;
  // The answers to cancelled tests may wait for a reader for ever.
  std::quick_exit(0);
}
