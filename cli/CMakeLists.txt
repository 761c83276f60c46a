cureduce_library(cli PRECOMPILED command USES capture)

add_executable(cureduce main.cpp)
target_link_libraries(cureduce PRIVATE cli)
cureduce_use_precompiled(cureduce command)
set_target_properties(cureduce PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/cureduce")
install(TARGETS cureduce)

# The two libraries that Debian ships only in shared form travel with the program.
foreach(soname libfmt.so.9 libtomlplusplus.so.3)
  find_library(${soname}_PATH ${soname} REQUIRED)
  file(REAL_PATH ${${soname}_PATH} library)
  install(FILES ${library} DESTINATION lib/cureduce RENAME ${soname})
endforeach()
