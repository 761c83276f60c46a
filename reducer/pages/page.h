// Fills in the Mustache templates of `templates/`, which are built into the program.
#pragma once

#include <nlohmann/json.hpp>

namespace cureduce {

/// Its strings are plain text, and may hold any bytes. For a section, an empty one counts as false.
using PageData = nlohmann::ordered_json;

/// `name` is that of a template without its extension, by which templates include each other too.
/// An included template sees only the innermost section's data, and indents it if its tag is.
std::string renderPage(std::string_view name, const PageData& data);

} // namespace cureduce
