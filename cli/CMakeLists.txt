cureduce_library(cli RECURSE PRECOMPILED command JOINS commands USES capture reducer)

add_executable(cureduce main.cpp)
target_link_libraries(cureduce PRIVATE cli)
cureduce_use_precompiled(cureduce command)
# By default CMake fills the build's search path with empty entries, which mean the current folder.
set_target_properties(cureduce PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/cureduce"
                                          BUILD_WITH_INSTALL_RPATH ON)

# doctor expects it beside the program.
configure_file(${PROJECT_SOURCE_DIR}/scripts/cureduce-install-toolkit ${PROJECT_BINARY_DIR} COPYONLY)
