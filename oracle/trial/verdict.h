// The words in which the oracle answers.
#pragma once

#include <string_view>

namespace cureduce {

enum class Verdict {
  Agrees,
  Miscompile,
  CompilerCrash,
  Undefined,
  Rounding,
  OrderDependent,
  Unsupported,
  /// The reference was not asked, or the source is PTX and there is no GPU.
  Unverified,
  /// Nothing is wrong in what was judged, but not all was.
  AgreesInPart,
  /// Rounding and order do not account for a difference, and no witness shows whose fault it is.
  Unexplained,
  /// The kernel is well defined and rightly compiled, and does not give the user's answer.
  WrongAnswer,
};

/// Whether it says that nothing is wrong.
bool isBlameless(Verdict verdict);

/// Which half of NVIDIA's compiler is at fault.
enum class Stage { Nvvm, Ptxas, Unknown };

/// What runs NVIDIA's code.
enum class Device { Emulator, Gpu };

enum class Symptom { WrongValue, Fault, Hang };

/// The names in JSON and in the database.
std::string_view nameOf(Verdict verdict);
std::string_view nameOf(Stage stage);
std::string_view nameOf(Device device);
std::string_view nameOf(Symptom symptom);

} // namespace cureduce
