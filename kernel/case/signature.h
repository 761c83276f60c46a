// A kernel's parameters and the globals beside it, with their layout on the device.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cureduce {

/// An index into `Signature::types`; a struct may point to its own type.
using TypeId = std::uint32_t;

struct Member {
  std::string name;
  TypeId type = 0;
  std::uint64_t bitOffset = 0;
  /// Only for a bit-field.
  std::optional<std::uint32_t> bitWidth;
};

struct Type {
  enum class Kind { Void, Bool, Signed, Unsigned, Float, Half, BFloat16, Pointer, Array, Struct };
  struct Constant {
    std::string name;
    __int128 value = 0;
  };

  /// An enum has the kind of its underlying type, and `enumerators`. An incomplete type is `Void`.
  Kind kind = Kind::Void;
  /// As it would be written at file scope, without top-level qualifiers.
  std::string spelling;
  std::uint64_t size = 0;
  std::uint64_t alignment = 1;
  /// Of a pointer or an array.
  TypeId element = 0;
  bool pointsToConst = false;
  /// Of an array.
  std::uint64_t count = 0;
  /// Of a struct or union, with those of its bases and anonymous members.
  std::vector<Member> members;
  bool isUnion = false;
  std::vector<Constant> enumerators;
};

struct Variable {
  /// An unnamed parameter is `argN`; a global has its qualified name.
  std::string name;
  TypeId type = 0;
  /// Of a global: its name in Clang's PTX.
  std::string symbol;
};

struct Signature {
  /// An expression that names the kernel at file scope, such as `blur<short, 3>`.
  std::string kernel;
  /// Its name in Clang's PTX.
  std::string symbol;
  std::vector<Type> types;
  std::vector<Variable> parameters;
  /// The `__device__` and `__constant__` variables that the source defines.
  std::vector<Variable> globals;
  /// The most threads in a block, where `__launch_bounds__` limits them.
  std::optional<std::uint32_t> blockLimit;
  /// The variables that a launch can change: the `__device__` ones among `globals`, and the static
  /// variables of functions, which are named as `function::name`.
  std::vector<Variable> outputVariables;
};

} // namespace cureduce
