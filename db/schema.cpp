#include "db/schema.h"

#include <array>

namespace cureduce {
namespace {

constexpr const char* history = R"(
CREATE TABLE runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  started INTEGER NOT NULL,          -- seconds since 1970
  case_path TEXT NOT NULL,
  output TEXT NOT NULL,
  original TEXT NOT NULL,            -- digest of the case's files after step zero
  device TEXT NOT NULL,
  toolkit TEXT NOT NULL,
  state TEXT NOT NULL,               -- unfinished, complete
  verdict TEXT NOT NULL DEFAULT '',
  stage TEXT NOT NULL DEFAULT ''
);
CREATE INDEX runs_by_output ON runs (output);

CREATE TABLE candidates (
  id INTEGER PRIMARY KEY,
  run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  parent INTEGER NOT NULL,           -- the number of the step that was the best at the time
  transform TEXT NOT NULL,
  edits INTEGER NOT NULL,
  identity TEXT NOT NULL,
  tokens INTEGER NOT NULL,
  verdict TEXT NOT NULL,
  reason TEXT NOT NULL,
  compiled INTEGER NOT NULL,
  seconds REAL NOT NULL,
  details TEXT NOT NULL              -- JSON: the rest of what the verdict cache needs
);
CREATE INDEX candidates_by_run ON candidates (run);

CREATE TABLE steps (
  run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  number INTEGER NOT NULL,           -- 0 is the original
  transform TEXT NOT NULL,
  tokens INTEGER NOT NULL,
  threads INTEGER NOT NULL,
  seconds REAL NOT NULL,             -- since the run began
  PRIMARY KEY (run, number)
);

CREATE TABLE contents (digest TEXT PRIMARY KEY, bytes BLOB NOT NULL);

CREATE TABLE step_files (
  run INTEGER NOT NULL,
  step INTEGER NOT NULL,
  name TEXT NOT NULL,
  piece INTEGER NOT NULL,            -- a long file is stored in pieces, counted from 0
  digest TEXT NOT NULL,
  PRIMARY KEY (run, step, name, piece),
  FOREIGN KEY (run, step) REFERENCES steps ON DELETE CASCADE
);
)";

constexpr std::array steps{history};

} // namespace

std::span<const char* const> migrations() { return steps; }

} // namespace cureduce
