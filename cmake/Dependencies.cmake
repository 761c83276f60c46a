# Third-party libraries, all from environment.yml. Clang and LLVM are linked statically. The packages
# carry the few small libraries that come only in shared form.

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

find_program(LLVM_CONFIG llvm-config REQUIRED)
execute_process(COMMAND ${LLVM_CONFIG} --link-static --libfiles OUTPUT_VARIABLE LLVM_LIBRARIES
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(LLVM_LIBRARIES UNIX_COMMAND "${LLVM_LIBRARIES}")
set(libraries ${CUREDUCE_ENV}/lib)
file(GLOB CLANG_LIBRARIES ${libraries}/libclang[A-Z]*.a)
list(FILTER CLANG_LIBRARIES EXCLUDE REGEX "Tidy|Daemon")
set(CLANG_RESOURCE_DIR ${libraries}/clang/22)

add_library(llvm_support INTERFACE)
target_link_libraries(llvm_support INTERFACE ${libraries}/libLLVMSupport.a
                      ${libraries}/libLLVMDemangle.a -l:libz.a -lzstd -lrt ${CMAKE_DL_LIBS})

add_library(clang_libraries INTERFACE)
target_link_libraries(clang_libraries INTERFACE ${CLANG_LIBRARIES} ${LLVM_LIBRARIES} llvm_support)

add_library(sqlite INTERFACE)
target_link_libraries(sqlite INTERFACE -lSQLiteCpp -lsqlite3)
