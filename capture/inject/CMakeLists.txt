# It joins programs that bring a C++ library of their own, so it shows them nothing of ours.
add_library(cureduce_inject MODULE call.cpp comparison.cpp descriptors.cpp device.cpp graphs.cpp
            inject.cpp modules.cpp overlaps.cpp program_call.cpp ptx_in_memory.cpp symbols.cpp
            traps.cpp)
set_target_properties(cureduce_inject PROPERTIES CXX_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_options(cureduce_inject PRIVATE -O1)
target_link_libraries(cureduce_inject PRIVATE ${CMAKE_DL_LIBS})
target_link_options(cureduce_inject PRIVATE -static-libstdc++ -static-libgcc
                    -Wl,--exclude-libs,ALL -Wl,-z,nodelete)
install(TARGETS cureduce_inject DESTINATION lib/cureduce)
