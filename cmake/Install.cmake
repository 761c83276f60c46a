# What `cmake --install` and the packages hold. No path in it is absolute, so the tree can be moved.

set(doc share/doc/cureduce)

install(TARGETS cureduce DESTINATION bin)
install(PROGRAMS scripts/cureduce-install-toolkit DESTINATION bin)
install(FILES README.md CHANGELOG.md LICENSE NOTICE DESTINATION ${doc})
install(DIRECTORY docs examples DESTINATION ${doc} PATTERN *.reduced EXCLUDE
        PATTERN *.captured EXCLUDE)

# Systems lack these, or have releases that are too old.
foreach(soname libfmt.so.9 libgcc_s.so.1 liblz4.so.1 libminiz.so.3 libsqlite3.so.0 libSQLiteCpp.so.0
               libstdc++.so.6 libz.so.1 libzstd.so.1)
  file(REAL_PATH ${CUREDUCE_ENV}/lib/${soname} library)
  install(FILES ${library} DESTINATION lib/cureduce RENAME ${soname})
endforeach()
install(CODE "set(env \"${CUREDUCE_ENV}\")")
install(SCRIPT cmake/Relocate.cmake)

# install_printed(FILE ARGUMENTS...) installs what `cureduce ARGUMENTS...` prints, as share/FILE.
add_custom_target(printed_files ALL)
function(install_printed file)
  set(output ${PROJECT_BINARY_DIR}/share/${file})
  cmake_path(GET file PARENT_PATH folder)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/${folder})
  add_custom_command(OUTPUT ${output} COMMAND cureduce ${ARGN} > ${output} DEPENDS cureduce)
  target_sources(printed_files PRIVATE ${output})
  install(FILES ${output} DESTINATION share/${folder})
endfunction()

install_printed(man/man1/cureduce.1 manual)
install_printed(bash-completion/completions/cureduce completion bash)
install_printed(zsh/site-functions/_cureduce completion zsh)
install_printed(fish/vendor_completions.d/cureduce.fish completion fish)
file(CONFIGURE OUTPUT share/man/man1/cureduce-install-toolkit.1 CONTENT ".so man1/cureduce.1\n")
install(FILES ${PROJECT_BINARY_DIR}/share/man/man1/cureduce-install-toolkit.1
        DESTINATION share/man/man1)

# The terms of each library in NOTICE, from the package that it was linked from.
foreach(package clangdev cli11 fmt libzlib llvmdev lz4-c miniz nlohmann_json sqlitecpp tomlplusplus
                zstd)
  file(GLOB record ${CUREDUCE_ENV}/conda-meta/${package}-[0-9]*.json)
  file(READ ${record} record)
  string(JSON unpacked GET "${record}" extracted_package_dir)
  install(DIRECTORY ${unpacked}/info/licenses/ DESTINATION ${doc}/third-party/${package})
endforeach()
install(DIRECTORY ${CUREDUCE_ENV}/share/licenses/libstdc++ DESTINATION ${doc}/third-party)
