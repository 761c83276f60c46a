// The two rewrites that make unoptimised IR cheap to emulate: inlining, and scalars in registers.
#pragma once

namespace llvm {
class AllocaInst;
class Function;
class Module;
} // namespace llvm

namespace cureduce {

/// Whether it holds an integer or a pointer, and only loads and stores reach it.
/// Floats stay in memory, as the back end would fold arithmetic on them, and with it the freedom to
/// contract. So do bytes: in a 16-bit register a counter takes 256 times as long to repeat itself.
bool isPlainScalar(const llvm::AllocaInst& local);

/// Moves the plain scalars to registers. One that a marker uses is not plain, and so stays.
void promoteScalars(llvm::Function& function,
                    bool (*isWanted)(const llvm::AllocaInst&) = isPlainScalar);

/// Inlines small library functions, promotes scalars, and leaves only the user's locations.
void inlineLibraryCalls(llvm::Module& module);

} // namespace cureduce
