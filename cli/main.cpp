#include "cli/command.h"
#include "reducer/workers/serve.h"

int main(int argc, char** argv) {
  using namespace cureduce;
  if (argc == 3 && std::string_view(argv[1]) == workerArgument)
    serveAsWorker(argv[2]);

  cli::Program program;
  for (const auto add : {cli::addReduce, cli::addCheck, cli::addRun, cli::addTicket, cli::addInit,
                         cli::addCapture, cli::addHistory, cli::addQueue, cli::addDoctor})
    add(program);
  return program.run(argc, argv);
}
