# Third-party libraries. They are linked statically, so that the program runs where none is
# installed, except fmt and toml++: Debian ships only shared builds, which the package carries.

find_package(Threads REQUIRED)
find_package(Boost 1.81 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

find_program(LLVM_CONFIG llvm-config-22 REQUIRED)
function(llvm_config result)
  execute_process(COMMAND ${LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE output
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(output UNIX_COMMAND "${output}")
  set(${result} ${output} PARENT_SCOPE)
endfunction()

llvm_config(LLVM_INCLUDE_DIR --includedir)
llvm_config(LLVM_LIBRARY_DIR --libdir)
llvm_config(LLVM_LIBRARIES --link-static --libfiles)
# Debian lists Polly without shipping it; frontend/polly.cpp supplies its one missing symbol.
list(FILTER LLVM_LIBRARIES EXCLUDE REGEX "Polly")
file(GLOB CLANG_LIBRARIES ${LLVM_LIBRARY_DIR}/libclang[A-Z]*.a)
list(FILTER CLANG_LIBRARIES EXCLUDE REGEX "Tidy|Daemon")
set(CLANG_RESOURCE_DIR ${LLVM_LIBRARY_DIR}/clang/22)

add_library(llvm_support INTERFACE)
target_link_libraries(llvm_support INTERFACE ${LLVM_LIBRARY_DIR}/libLLVMSupport.a
                      ${LLVM_LIBRARY_DIR}/libLLVMDemangle.a -l:libz.a -l:libzstd.a ${CMAKE_DL_LIBS})

add_library(clang_libraries INTERFACE)
target_link_libraries(clang_libraries INTERFACE ${CLANG_LIBRARIES} ${LLVM_LIBRARIES} llvm_support)

# Only its zip writer is linked, which refers to Nettle for encryption. Nettle is under the
# LGPL, so it stays the system's shared library.
add_library(zip_writer INTERFACE)
target_link_libraries(zip_writer INTERFACE -l:libarchive.a -lnettle -l:libz.a)

# Fat binaries are packed with LZ4 or, as LLVM's files are, with Zstandard.
add_library(lz4 INTERFACE)
target_link_libraries(lz4 INTERFACE -l:liblz4.a)

add_library(sqlite INTERFACE)
target_link_libraries(sqlite INTERFACE -l:libSQLiteCpp.a -l:libsqlite3.a)
