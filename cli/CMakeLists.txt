cureduce_library(cli RECURSE PRECOMPILED command JOINS commands USES capture reducer)

add_executable(cureduce main.cpp)
target_link_libraries(cureduce PRIVATE cli)
cureduce_use_precompiled(cureduce command)

# doctor expects it beside the program.
configure_file(${PROJECT_SOURCE_DIR}/scripts/cureduce-install-toolkit ${PROJECT_BINARY_DIR} COPYONLY)
