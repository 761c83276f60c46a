#include "reducer/ticket/html.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

namespace cureduce {
namespace {

constexpr std::string_view sharedStyle = R"(
:root { color-scheme: light dark; --text: #1c2128; --page: #fff; --panel: #f5f7f9; --rule: #d5dae0;
  --muted: #5a6470; --accent: #1560bd; --good: #146c2e; --bad: #b3202c; --good-fill: #dcf5e2;
  --bad-fill: #fde4e4; --mark-fill: #fff1b8; }
@media (prefers-color-scheme: dark) {
  :root { --text: #e3e8ee; --page: #11151a; --panel: #1a2027; --rule: #343d48; --muted: #98a3af;
    --accent: #6cb0ff; --good: #62d082; --bad: #ff8a8a; --good-fill: #14331f; --bad-fill: #401a1d;
    --mark-fill: #463b10; }
}
* { box-sizing: border-box; }
body { max-width: 76rem; margin: 0 auto; padding: 1.5rem 1rem 4rem; color: var(--text);
  background: var(--page); font: 16px/1.5 system-ui, sans-serif; overflow-wrap: break-word; }
h1 { font-size: 1.5rem; line-height: 1.25; }
h2 { margin-top: 2.25rem; font-size: 1.2rem; border-bottom: 1px solid var(--rule); }
h3 { font-size: 1rem; margin-bottom: .4rem; }
a { color: var(--accent); }
code, pre { font: .85rem/1.45 ui-monospace, monospace; }
pre { margin: .4rem 0; padding: .6rem; overflow: auto; background: var(--panel);
  border: 1px solid var(--rule); border-radius: 6px; }
table { border-collapse: collapse; }
th, td { padding: .25rem .9rem .25rem 0; text-align: left; vertical-align: top;
  border-bottom: 1px solid var(--rule); }
.number { text-align: right; font-variant-numeric: tabular-nums; }
.badge { padding: .1rem .6rem; border: 1px solid; border-radius: 1rem; font-weight: 600;
  white-space: nowrap; }
.good { color: var(--good); }
.bad { color: var(--bad); }
.muted { color: var(--muted); }
.notice { padding: .6rem .9rem; background: var(--mark-fill); border-radius: 6px; }
.columns { display: grid; gap: 0 1.5rem; align-items: start;
  grid-template-columns: repeat(auto-fit, minmax(min(26rem, 100%), 1fr)); }
.columns > * { min-width: 0; }
.scroll { overflow-x: auto; }
)";

} // namespace

std::string escapeHtml(std::string_view text) {
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  llvm::printHTMLEscaped(llvm::json::isUTF8(text) ? std::string(text) : llvm::json::fixUTF8(text),
                         stream);
  return escaped;
}

std::string htmlPage(std::string_view title, std::string_view body, std::string_view extraStyle) {
  return fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{}</title>
<style>{}{}</style>
</head>
<body>
{}
</body>
</html>
)",
                     escapeHtml(title), sharedStyle, extraStyle, body);
}

} // namespace cureduce
