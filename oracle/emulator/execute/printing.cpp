#include "oracle/emulator/execute/printing.h"

#include "oracle/emulator/bounds/format.h"
#include "oracle/emulator/code/addresses.h"
#include "oracle/emulator/machine/extent.h"

#include <cmath>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/Regex.h>

namespace cureduce::emulator {
namespace {

/// Of one conversion; the rest is cut off.
constexpr std::size_t maxConverted = 4096;
/// CUDA prints the conversions after these as they are written.
constexpr unsigned maxPrintedArguments = 32;
/// CUDA does not say how long a conversion may be.
constexpr int longestSureText = 255;
/// Twice the record that a GPU takes for a short call, since CUDA does not state that size either.
constexpr std::uint64_t bufferBytesPerCall = 512;

/// Whether every driver prints this conversion as the C library does, and never as nothing.
bool isPortable(llvm::StringRef conversion) {
  static const llvm::Regex portable("^%(%|c|p|-?[0-9]*(\\.[0-9]+)?s|[-+ #0]*[0-9]*"
                                    "((\\.[1-9][0-9]*)?l?l?[diouxX]|(\\.[0-9]*)?l?[aAeEfgG]))$");
  return portable.match(conversion);
}

/// The number that the conversion's text shows.
double asPrinted(const std::string& conversion, double number) {
  std::array<char, maxConverted> text{};
  std::snprintf(text.data(), text.size(), conversion.c_str(), number);
  return std::strtod(text.data(), nullptr);
}

class Formatter {
public:
  Formatter(Machine& machine, unsigned lane, Scalar arguments)
      : machine_(machine), lane_(lane), next_(arguments.value) {
    call_.marks = machine.frame->control[lane] | (arguments.tags & tag::marks);
  }

  PrintCall format(Scalar address) {
    const std::string text = textAt(address, true);
    for (llvm::StringRef rest = text; !rest.empty();) {
      const llvm::StringRef plain = rest.take_until([](char c) { return c == '%'; });
      call_.text += plain;
      rest = rest.substr(plain.size());
      const std::size_t end = rest.find_first_not_of("-+ #0123456789.*hlzjt", 1);
      if (end == llvm::StringRef::npos) {
        leaveOpenIf(!rest.empty());
        break;
      }
      leaveOpenIf(machine_.options.check && !isPortable(rest.take_front(end + 1)));
      convert(rest.take_front(end), rest[end]);
      rest = rest.substr(end + 1);
    }
    leaveOpenIf(arguments_ > maxPrintedArguments);
    return std::move(call_);
  }

  unsigned arguments() const { return arguments_; }
  /// Of the format and of the strings, which a GPU copies.
  std::uint64_t bytesRead() const { return bytesRead_; }

private:
  /// For a call whose text is the driver's choice.
  void leaveOpenIf(bool isOpen) { call_.marks |= isOpen ? Undefined : 0; }

  std::optional<Scalar> read(std::uint64_t address, unsigned size) {
    address = asUsedBy(lane_, address);
    const Extent extent = extentOf(machine_, address);
    if (!extent.holds(lane_, address, size))
      return std::nullopt;
    bytesRead_ += size;
    return extent.read(lane_, address, size);
  }

  Scalar take(unsigned size) {
    next_ = llvm::alignTo(next_, size) + size;
    ++arguments_;
    const std::optional<Scalar> argument = read(next_ - size, size);
    leaveOpenIf(!argument);
    return argument.value_or(Scalar{});
  }

  /// Its marks become the call's.
  std::string textAt(Scalar address, bool needsEnd) {
    call_.marks |= marksOfBits(address.tags & ~tag::pointer);
    for (std::string text;;) {
      const std::optional<Scalar> character = read(address.value + text.size(), 1);
      if (!character && needsEnd)
        machine_.complain(FindingKind::OutOfBounds, lane_,
                          "prints a string that does not end within an object");
      call_.marks |= character ? marksOfBits(character->tags) : std::uint8_t{Undefined};
      if (!character || character->value == 0)
        return text;
      text += char(character->value);
    }
  }

  void append(const std::string& conversion, auto value, PrintedValue printed = {}) {
    std::array<char, maxConverted> text{};
    const int size = std::snprintf(text.data(), text.size(), conversion.c_str(), value);
    printed.begin = call_.text.size();
    call_.text += text.data();
    printed.end = call_.text.size();
    // The sizes differ for a character that is zero.
    leaveOpenIf(size > longestSureText || size != int(printed.end - printed.begin));
    if (printed.marks != 0)
      call_.markedValues.push_back(printed);
  }

  void appendInteger(const std::string& head, char letter, bool isLong) {
    const Scalar argument = take(isLong ? 8 : 4);
    const PrintedValue printed{.marks = argument.marks(), .isCharacter = letter == 'c'};
    if (isLong)
      append(head + "ll" + letter, argument.value, printed);
    else
      append(head + letter, int(argument.value), printed);
  }

  void appendFloat(const std::string& conversion) {
    const Scalar argument = take(8);
    const auto number = std::bit_cast<double>(argument.value);
    PrintedValue printed{.marks =
                             std::uint8_t(argument.marks() | (std::isnan(number) ? Undefined : 0))};
    const Format& format = formatNamed(FloatFormat::F64);
    if (printed.marks == Inexact && (argument.tags & Inexact) == 0 &&
        format.fits(argument.value, argument.ends)) {
      const Interval interval = format.intervalOf(argument.value, argument.ends);
      printed.range = {asPrinted(conversion, format.value(interval.low)),
                       asPrinted(conversion, format.value(interval.high))};
    }
    append(conversion, number, printed);
  }

  void appendString(const std::string& head) {
    const Scalar address = take(8);
    leaveOpenIf(address.value == 0);
    const bool needsEnd = !llvm::is_contained(head, '.');
    append(head + 's', address.value == 0 ? "(null)" : textAt(address, needsEnd).c_str());
  }

  /// `start` is all of the conversion but its last letter.
  void convert(llvm::StringRef start, char letter) {
    std::string head;
    for (const char c : start)
      if (c == '*')
        head += std::to_string(std::int32_t(take(4).value) % int(maxConverted));
      else if (!llvm::StringRef("lzjt").contains(c))
        head += c;
    const bool isLong = start.find_first_of("lzjt") != llvm::StringRef::npos;
    if (llvm::StringRef("diouxXc").contains(letter))
      appendInteger(head, letter, isLong && letter != 'c');
    else if (llvm::StringRef("aAeEfFgG").contains(letter))
      appendFloat(head + letter);
    else if (letter == 's')
      appendString(head);
    else if (letter == 'p')
      append("%#lx", take(8).value, {.marks = Undefined});
    else
      call_.text += letter == '%' ? "%" : start.str() + letter;
  }

  Machine& machine_;
  unsigned lane_;
  std::uint64_t next_;
  unsigned arguments_ = 0;
  std::uint64_t bytesRead_ = 0;
  PrintCall call_;
};

} // namespace

std::string readText(const WarpView& warp, unsigned lane, std::uint64_t address) {
  std::string text;
  for (std::uint8_t c = 0; warp.read(lane, address++, {&c, 1}) && c != 0;)
    text += static_cast<char>(c);
  return text;
}

unsigned print(Machine& machine, unsigned lane, Scalar format, Scalar arguments) {
  Formatter formatter(machine, lane, arguments);
  PrintCall call = formatter.format(format);
  const std::uint64_t thread = machine.firstThread() + lane;
  call.id = thread << 32 | machine.printCounts[thread]++;
  for (Observer* observer : machine.observers)
    observer->onPrint(machine, lane, call.id);

  Outcome& outcome = machine.outcome;
  outcome.printing.extraMarks |= call.marks;
  outcome.printing.bufferBytes += bufferBytesPerCall + 2 * formatter.bytesRead();
  if (outcome.printing.bufferBytes <= Machine::printCapacity && !call.text.empty()) {
    machine.printed += call.text;
    if (machine.options.check)
      outcome.printing.calls.push_back(std::move(call));
  }
  return formatter.arguments();
}

} // namespace cureduce::emulator
