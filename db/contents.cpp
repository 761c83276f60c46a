#include "db/contents.h"

namespace cureduce {
namespace {

/// Far below SQLite's limit on one value, which a captured buffer can pass.
constexpr std::size_t pieceBytes = std::size_t{64} << 20;

} // namespace

std::vector<Piece> storeContents(SQLite::Database& sqlite, const Files& files) {
  std::vector<Piece> pieces;
  for (const auto& [name, content] : files)
    for (std::size_t at = 0; at == 0 || at < content.size(); at += pieceBytes) {
      const std::string_view bytes = std::string_view(content).substr(at, pieceBytes);
      pieces.push_back({name, at / pieceBytes, digestOf(bytes)});
      SQLite::Statement store =
          prepare(sqlite, "INSERT OR IGNORE INTO contents VALUES (?, ?)", pieces.back().digest);
      store.bindNoCopy(2, static_cast<const void*>(bytes.data()), static_cast<int>(bytes.size()));
      store.exec();
    }
  return pieces;
}

Files joinPieces(SQLite::Statement query) {
  Files files;
  while (query.executeStep())
    files[query.getColumn(0)] += query.getColumn(1).getString();
  return files;
}

void dropUnusedContents(SQLite::Database& sqlite) {
  sqlite.exec("DELETE FROM contents WHERE digest NOT IN "
              "(SELECT digest FROM step_files UNION SELECT digest FROM entry_files)");
}

} // namespace cureduce
