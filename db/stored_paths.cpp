#include "db/stored_paths.h"

#include <llvm/ADT/StringRef.h>
#include <sqlite3.h>

namespace cureduce {
namespace {

constexpr llvm::StringLiteral relativePrefix = "./";

void replacePrefix(sqlite3_context* context, sqlite3_value* value, llvm::StringRef from,
                   llvm::StringRef to) {
  llvm::StringRef path = reinterpret_cast<const char*>(sqlite3_value_text(value));
  const std::string result = path.consume_front(from) ? (to + path).str() : path.str();
  sqlite3_result_text(context, result.data(), static_cast<int>(result.size()), SQLITE_TRANSIENT);
}

std::string folderPrefixOf(sqlite3_context* context) {
  return *static_cast<const fs::path*>(sqlite3_user_data(context)) / "";
}

} // namespace

void definePathFunctions(SQLite::Database& sqlite, const fs::path& folder) {
  auto* const data = const_cast<fs::path*>(&folder);
  sqlite.createFunction("stored", 1, true, data, [](auto* context, int, auto** arguments) {
    replacePrefix(context, *arguments, folderPrefixOf(context), relativePrefix);
  });
  sqlite.createFunction("located", 1, true, data, [](auto* context, int, auto** arguments) {
    replacePrefix(context, *arguments, relativePrefix, folderPrefixOf(context));
  });
}

} // namespace cureduce
