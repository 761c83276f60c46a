#include "reducer/pages/page.h"

#include "support/files.h"

#include <llvm/Support/Mustache.h>

namespace cureduce {
namespace {

/// Numbers become text here, as Mustache would round them to six digits.
llvm::json::Value contextOf(const PageData& data) {
  if (data.is_object()) {
    llvm::json::Object object;
    for (const auto& [key, value] : data.items())
      object[key] = contextOf(value);
    return object;
  }
  if (data.is_array()) {
    // Growing, or building it from a range, would copy each item with all that it holds.
    llvm::json::Array array;
    array.reserve(data.size());
    for (const PageData& item : data)
      array.push_back(contextOf(item));
    return array;
  }
  if (data.is_boolean())
    return data.get<bool>();
  const std::string text = data.is_number() ? data.dump()
                           : data.is_null() ? ""
                                            : data.get<std::string>();
  return text.empty() ? llvm::json::Value(nullptr) : llvm::json::fixUTF8(text);
}

} // namespace

std::string renderPage(std::string_view name, const PageData& data) {
  std::map<std::string, std::string> templates;
  const auto embed = [&](const fs::path& file, const char* text) { templates[file.stem()] = text; };
#include "templates.inc"

  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::mustache::MustacheContext context(allocator, saver);
  llvm::mustache::Template page(templates.at(std::string(name)), context);
  for (const auto& [part, text] : templates)
    page.registerPartial(part, llvm::StringRef(text).rtrim().str());
  std::string rendered;
  llvm::raw_string_ostream stream(rendered);
  page.render(contextOf(data), stream);
  return rendered;
}

} // namespace cureduce
