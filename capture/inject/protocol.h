// What the library inside the user's program says to cureduce. It calls once for each launch, and
// answers requests while the launch waits. Hanging up lets the program go on.
#pragma once

#include "capture/inject/line.h"
#include "kernel/case/launch.h"

namespace cureduce::capture {

/// Environment variables: where cureduce listens, and the toolkit's CUPTI.
inline constexpr const char* socketVariable = "CUREDUCE_SOCKET";
inline constexpr const char* cuptiVariable = "CUREDUCE_CUPTI";

using Address = std::uint64_t;

/// No allocation lies lower or higher, and most data does.
constexpr bool mayBeAddress(std::uint64_t word) { return word >> 32 != 0 && word >> 57 == 0; }

/// Bytes [begin, end) of the program's memory.
struct Stretch {
  Address begin = 0;
  Address end = 0;

  std::uint64_t size() const { return end - begin; }
  bool empty() const { return begin == end; }
  bool contains(Address address) const { return begin <= address && address < end; }
  bool operator==(const Stretch&) const = default;
};

/// The description of a texture or a surface, and the texels of an array, are read like memory, at
/// addresses that no memory has.
inline constexpr Address madeUpAddresses = Address{0x7e} << 56;
inline constexpr Address handleSpacing = 256;

constexpr bool isMadeUp(Address address) { return address >> 56 == madeUpAddresses >> 56; }
constexpr Address addressOfHandle(std::uint64_t handle, bool isSurface) {
  return handle == 0 ? 0
                     : madeUpAddresses + (std::uint32_t(handle) * 2ULL + isSurface) * handleSpacing;
}
constexpr std::uint64_t handleAt(Address address) {
  return (address - madeUpAddresses) / handleSpacing / 2;
}

/// Opens a call. A text follows.
struct Greeting {
  enum class Kind : std::uint32_t {
    Started,
    /// The text is the kernel's symbol.
    Launch,
    /// A launch that cannot be held back, such as one by a deprecated call. The text says so.
    Unseen,
    /// The text says which overlap the earlier launch `serial` has lost.
    Overlap,
    /// The process ends.
    Ended,
    /// The text says why the library cannot work.
    Trouble,
  };

  Kind kind = Kind::Launch;
  /// Among the launches of this process.
  std::uint64_t serial = 0;
  Launch launch;
  /// The launch before it in its stream, where it need not wait for the end of that one; else 0.
  std::uint64_t ahead = 0;
  /// Such as 90: of the machine code that runs, and of the PTX that it was made from.
  std::int32_t arch = 0;
  std::int32_t ptxArch = 0;
  /// Under MPS, a fault of any process on the GPU is reported to all of them.
  std::int32_t sharesFaults = 0;
  /// Which of the images that this process has loaded holds the kernel; 0 where that is not known.
  std::uint64_t image = 0;
  /// The launches since the last call that made none, as their kernels were paused.
  std::uint64_t paused = 0;
};

/// Beside the driver's own results: why the device was not waited for.
inline constexpr int deviceIsBusy = -1;
inline constexpr int graphIsOpen = -2;
/// And why a launch was not compared.
inline constexpr int takesTooLong = -3;

/// A text follows. The answer is the driver's result, a text that names it where it is an error,
/// and then what is listed.
struct Request {
  enum class Kind : std::uint64_t {
    /// Waits until the device is idle.
    Settle,
    /// A list of texts: the bytes of each parameter.
    Parameters,
    /// The `Stretch` of the allocation that holds `stretch.begin`; empty where there is none.
    Allocation,
    /// A list of texts: the symbols of the variables in all modules.
    Symbols,
    /// The `Stretch` of the variable that the text names in the kernel's module, or an empty one.
    Variable,
    /// Two texts: the image that holds the kernel, and the path of its file, if it came from one.
    Image,
    /// A list of texts: all PTX in the memory of the process.
    PtxInMemory,
    /// The bytes of `stretch`.
    Read,
    /// The request goes on with a `ComparisonPlan`, and with the seconds that it may take. The
    /// answer is the size of the largest divergence, as a double.
    Compare,
    /// For a moment, launches of this kernel make no call. Some programs make millions.
    Pause,
    /// Lets the kernel run, and waits for it. The result is the launch's own. The size of the
    /// buffer for `printf` follows, and a text; both are empty.
    Launch,
    /// The same, with that size and with what the process has printed meanwhile.
    LaunchAndListen,
  };

  Kind kind = Kind::Settle;
  Stretch stretch;
};

} // namespace cureduce::capture
