#include "cli/safe_output.h"

#include <cstdio>
#include <fmt/format.h>
#include <unistd.h>
#include <utility>

namespace cureduce::cli {
namespace {

/// The first byte of U+0080 to U+009F, which are controls too.
constexpr unsigned char leadOfHighControls = 0xc2;

FILE* const plainError = stderr;

class ControlEscaper {
public:
  explicit ControlEscaper(FILE* target) : target_(target) {}

  FILE* open(int buffering) {
    const auto write = [](void* self, const char* bytes, std::size_t size) -> ssize_t {
      return static_cast<ControlEscaper*>(self)->pass({bytes, size}) ? size : 0;
    };
    FILE* const stream = fopencookie(this, "w", {.write = write});
    std::setvbuf(stream, nullptr, buffering, BUFSIZ);
    return stream;
  }

private:
  bool pass(std::string_view bytes) {
    std::string text;
    for (const unsigned char byte : bytes)
      add(byte, text);
    return std::fwrite(text.data(), 1, text.size(), target_) == text.size() &&
           std::fflush(target_) == 0;
  }

  void add(unsigned char byte, std::string& text) {
    const auto escape = [&](unsigned code) { text += fmt::format("\\u{:04x}", code); };
    const unsigned char before = std::exchange(undecided_, 0);
    if (before == leadOfHighControls && byte >= 0x80 && byte <= 0x9f)
      return escape(byte);
    if (before == '\r' && byte != '\n')
      escape(before);
    else if (before != 0)
      text += static_cast<char>(before);

    if (byte == '\r' || byte == leadOfHighControls)
      undecided_ = byte;
    else if ((byte < ' ' && (byte < '\t' || byte > '\f')) || byte == 0x7f)
      escape(byte);
    else
      text += static_cast<char>(byte);
  }

  FILE* const target_;
  /// A byte whose meaning depends on the next one, or 0.
  unsigned char undecided_ = 0;
};

} // namespace

void escapeControlsInOutput() {
  static ControlEscaper output(stdout);
  static ControlEscaper error(stderr);
  stdout = output.open(isatty(STDOUT_FILENO) != 0 ? _IOLBF : _IOFBF);
  stderr = error.open(_IONBF);
}

void printControls(std::string_view text) { std::fwrite(text.data(), 1, text.size(), plainError); }

} // namespace cureduce::cli
