// What the reference saw while it ran a case, for the transforms that are guided by values.
#pragma once

#include "kernel/case/launch.h"
#include "kernel/case/signature.h"
#include "kernel/case/source.h"

#include <map>
#include <optional>
#include <set>

namespace cureduce {

/// The output element that shows the failure. For `printf`, the offset is a `PrintCall::id`.
struct WrongElement {
  std::string buffer;
  std::uint64_t byteOffset = 0;
  std::uint32_t size = 0;

  bool operator==(const WrongElement&) const = default;
};

/// The value of one scalar expression.
struct ObservedValue {
  /// Its last value in the culprit before the wrong element was written; else its first anywhere.
  std::uint64_t bits = 0;
  /// The type, which a template does not spell out.
  Type::Kind kind = Type::Kind::Signed;
  std::uint32_t size = 4;
  /// The culprit evaluated it.
  bool seenByCulprit = false;
  /// The culprit evaluated it, and always to `bits`.
  bool constantInCulprit = false;
  bool constantEverywhere = true;
};

/// A place in the source, as it ran under one chain of calls.
struct Point {
  /// An index into `Trace::calls`.
  std::uint32_t call = 0;
  /// Within the expression or statement; 0 for the code that enters a function. Library code
  /// counts as the call that led there.
  std::uint32_t offset = 0;

  auto operator<=>(const Point&) const = default;
};

/// All the calls that one chain of call sites made.
struct Call {
  Point site;
  /// The offsets of the code that ran.
  std::set<std::uint32_t> ran;
};

/// A variable or other memory was read, and held what a write had left there.
struct DataFlow {
  Point read;
  Point write;

  auto operator<=>(const DataFlow&) const = default;
};

/// What depended on what in the culprit's block. Its size does not grow with loops or threads.
struct Trace {
  /// The first is the kernel itself.
  std::vector<Call> calls;
  std::set<DataFlow> flows;
  /// Barriers and fences, on which other threads rely.
  std::set<Point> synchronizations;
  /// What last wrote the bytes of the wrong element.
  std::set<Point> wrongWrites;
};

/// Bytes [begin, end) of a buffer.
struct ByteSpan {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  bool operator==(const ByteSpan&) const = default;
};

/// The threads around one thread.
enum class Team { Thread, Warp, Block };

/// Empty where the case could not be observed.
struct Observations {
  std::optional<WrongElement> wrongElement;
  /// The thread that last wrote the wrong element. Without one, the first thread is watched.
  std::optional<ThreadId> culprit;
  /// The offsets of the code that some thread ran.
  std::set<std::uint32_t> ran;
  /// By the expression's range, without parentheses. Left out are constants, expressions that never
  /// ran, and those whose value was undefined or came from an address.
  std::map<Range, ObservedValue> values;
  Trace trace;
  /// For each buffer that was accessed, from the first byte to the last.
  std::map<std::string, ByteSpan> accessed;
  /// For each buffer, how many bytes after the launch's first team the culprit's starts to use it.
  std::map<Team, std::map<std::string, std::uint64_t>> leads;
};

} // namespace cureduce
