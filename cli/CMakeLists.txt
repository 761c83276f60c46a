cureduce_library(cli PRECOMPILED command USES reducer)

add_executable(cureduce main.cpp)
target_link_libraries(cureduce PRIVATE cli)
cureduce_use_precompiled(cureduce command)
set_target_properties(cureduce PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/cureduce")
install(TARGETS cureduce)
