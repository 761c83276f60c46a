#include "reducer/result/line_map.h"

#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

namespace cureduce {

std::string lineMapOf(const Source& source) {
  nlohmann::ordered_json lines = nlohmann::ordered_json::array();
  std::uint32_t number = 0;
  for (const llvm::StringRef line : llvm::split(source.text, '\n')) {
    ++number;
    if (line.trim().empty())
      continue;
    // Inlining joins text from several places. The line belongs to the one that gave most of it.
    std::map<Place, unsigned> shares;
    for (const char& character : line)
      if (!llvm::isSpace(character))
        ++shares[source.placeOf(static_cast<std::uint32_t>(&character - source.text.data()))];
    const Place main =
        std::ranges::max_element(shares, {}, [](const auto& share) { return share.second; })->first;
    nlohmann::ordered_json others = nlohmann::ordered_json::array();
    for (const auto& [place, share] : shares)
      if (place != main)
        others.push_back({{"file", place.file}, {"line", place.line}});
    lines.push_back(
        {{"result_line", number}, {"file", main.file}, {"line", main.line}, {"also", others}});
  }
  return nlohmann::ordered_json{{"lines", lines}}.dump(2, ' ', false,
                                                       nlohmann::json::error_handler_t::replace) +
         "\n";
}

} // namespace cureduce
