#include "db/schema.h"

#include <array>

namespace cureduce {
namespace {

constexpr const char* tables = R"(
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
CREATE INDEX candidates_by_identity ON candidates (run, identity);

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

CREATE TABLE entries (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  digest TEXT NOT NULL UNIQUE,       -- of the snapshot
  case_path TEXT NOT NULL,
  label TEXT NOT NULL,
  priority INTEGER NOT NULL,
  trusted INTEGER NOT NULL,
  added INTEGER NOT NULL,            -- seconds since 1970
  finished INTEGER NOT NULL DEFAULT 0,
  state TEXT NOT NULL DEFAULT 'queued',  -- queued, running, done, failed
  task INTEGER NOT NULL DEFAULT 0,   -- 0: triage, 1: reduce
  runner INTEGER,                    -- the number of the runner that holds it
  seen_by INTEGER NOT NULL DEFAULT 0,    -- runners up to this number leave it alone
  deaths INTEGER NOT NULL DEFAULT 0,
  program TEXT,                      -- equal for copies of one program
  group_key TEXT,                    -- equal for results that may be of one group
  duplicate_of INTEGER REFERENCES entries,
  output TEXT NOT NULL DEFAULT '',
  ticket TEXT NOT NULL DEFAULT '',
  result BLOB                        -- CBOR: all else that is known
);
CREATE INDEX entries_in_turn ON entries (state, task, priority DESC, deaths, id);
CREATE INDEX entries_by_path ON entries (case_path);
CREATE INDEX entries_by_runner ON entries (runner) WHERE runner IS NOT NULL;
CREATE INDEX entries_by_program ON entries (program);
CREATE INDEX entries_by_group ON entries (group_key);
CREATE INDEX entries_by_first ON entries (duplicate_of) WHERE duplicate_of IS NOT NULL;

CREATE TABLE entry_files (
  entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
  kind TEXT NOT NULL,                -- snapshot, reproducer
  name TEXT NOT NULL,
  piece INTEGER NOT NULL,
  digest TEXT NOT NULL,
  PRIMARY KEY (entry, kind, name, piece)
);

CREATE TABLE last_runner (number INTEGER NOT NULL);
INSERT INTO last_runner VALUES (0);
)";

constexpr std::array steps{tables};

} // namespace

std::span<const char* const> migrations() { return steps; }

} // namespace cureduce
