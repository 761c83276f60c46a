// Works off the queue on this machine, several entries at a time.
#pragma once

#include "reducer/queue/entry_processor.h"
#include "reducer/queue/queue_run.h"

namespace cureduce {

/// Returns when the queue run is over, or nothing is left that no other runner holds. Throws where
/// the machine cannot go on; the entries under way are queued again then too.
void workLocally(QueueRun& queueRun, History& history, const WorkersMaker& makeWorkers,
                 const ProcessorOptions& options, unsigned jobs);

} // namespace cureduce
