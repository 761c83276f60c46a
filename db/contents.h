// Files in the database. Each content is stored once, however many steps and entries hold it.
#pragma once

#include "db/database.h"
#include "kernel/case_file/case_writer.h"

namespace cureduce {

/// A part of a file, as a row of `step_files` or `entry_files` names it.
struct Piece {
  std::string name;
  std::size_t number = 0;
  std::string digest;
};

std::vector<Piece> storeContents(SQLite::Database& sqlite, const Files& files);

/// `query` gives name and bytes, with the pieces of each file in their order.
Files joinPieces(SQLite::Statement query);

void dropUnusedContents(SQLite::Database& sqlite);

} // namespace cureduce
