// What all HTML pages share: escaping, and one offline frame with its style.
#pragma once

#include <string>
#include <string_view>

namespace cureduce {

/// Safe as the text of an element, and as a quoted attribute. Bytes that are no UTF-8 become
/// U+FFFD.
std::string escapeHtml(std::string_view text);

/// A whole page that loads nothing. `title` is plain text; `body` is HTML.
///
/// The style covers headings, `pre` and `table`, in light and dark, and these classes: `badge`,
/// `good`, `bad`, `muted`, `number` (a cell), `notice`, `columns` (side by side where there is
/// room) and `scroll` (around a wide table).
std::string htmlPage(std::string_view title, std::string_view body,
                     std::string_view extraStyle = "");

} // namespace cureduce
