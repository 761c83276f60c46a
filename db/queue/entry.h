// One case on the bug queue, and what is known about it. Plain data.
#pragma once

#include "kernel/case_file/case_writer.h"

#include <optional>

namespace cureduce {

using EntryId = std::int64_t;

enum class EntryState { Queued, Running, Done, Failed };

/// What a runner does with an entry, in the order in which it is wanted. It is stored by number.
enum class Task { Triage, Reduce, Recheck };

/// What the last recheck that could tell said about a bug. It is stored by number.
enum class Standing { Unchecked, Fixed, StillFailing, BackAgain };

std::string_view nameOf(EntryState state);
std::string_view nameOf(Standing standing);

/// One thing that was measured, such as "cured by flags" and "-G, -Xptxas=-O0".
struct Trait {
  std::string name;
  std::string value;
};

inline constexpr std::string_view emptyTrait = "none";
/// These three need not be equal within a group. Their values are lists.
inline constexpr std::string_view operationsTrait = "operations";
inline constexpr std::string_view twinsTrait = "cured by twins";
inline constexpr std::string_view instructionsTrait = "instructions only in the failing build";

struct EntryResult {
  /// These two are empty where there is none.
  std::string verdict;
  std::string stage;
  /// The verdict in one sentence, or why the entry failed.
  std::string message;
  /// As `check` prints it.
  std::string explanation;
  /// The compiler and the device, such as "NVRTC 13.0 on the emulator".
  std::string setup;
  /// Equal for entries that differ only in names and layout. Only where a reduction is due.
  std::string program;

  /// The reduced source.
  std::string reproducer;
  std::uint64_t tokensBefore = 0;
  std::uint64_t tokensAfter = 0;
  /// Bugs with like traits form a group. Empty until the reduction is complete.
  std::vector<Trait> traits;
  /// Where it was not reduced, because this entry holds the same program.
  std::optional<EntryId> copyOf;

  Standing standing = Standing::Unchecked;
  std::string standingSetup;
  /// What the last recheck saw, and on which setup.
  std::string recheck;

  /// Whether the verdict blames the compiler.
  bool isBug() const { return verdict == "miscompile" || verdict == "compiler-crash"; }
};

struct QueueEntry {
  EntryId id = 0;
  std::string casePath;
  std::string label;
  std::int64_t priority = 0;
  bool trusted = false;
  /// Seconds since 1970; `finished` is 0 before the entry ends.
  std::int64_t added = 0;
  std::int64_t finished = 0;
  EntryState state = EntryState::Queued;
  Task task = Task::Triage;
  /// Runners that died over it, since it last made progress.
  std::int64_t deaths = 0;
  /// The first entry of its group.
  std::optional<EntryId> duplicateOf;
  /// The folder of its own reduction, and the one that holds its group's ticket; or empty.
  std::string output;
  std::string ticket;
  EntryResult result;
  /// Of its snapshot.
  std::string digest;
};

/// Its case's folder, or its case file where that has a name of its own.
std::string nameOf(const QueueEntry& entry);

/// An entry that a runner has claimed, with its snapshot, or for a recheck its reproducer.
struct Assignment {
  QueueEntry entry;
  Files files;
};

/// What came of an assignment.
struct TaskOutcome {
  enum class Next {
    Reduce,
    /// The time for one case is up, so a later run goes on with it.
    Resume,
    Done,
    Failed,
  };

  Next next = Next::Done;
  EntryResult result;
  std::string output;
  Files reproducer;
};

/// As CBOR, for the database and for the folders of Slurm's tasks.
template <class Value>
std::string packed(const Value& value);
template <class Value>
Value unpacked(std::string_view bytes);

} // namespace cureduce
