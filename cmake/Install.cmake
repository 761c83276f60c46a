# What `cmake --install` and both packages hold. No path in it is absolute, so the tree can be moved.

set(doc share/doc/cureduce)

install(TARGETS cureduce DESTINATION bin)
install(PROGRAMS scripts/cureduce-install-toolkit DESTINATION bin)
install(FILES README.md CHANGELOG.md LICENSE NOTICE DESTINATION ${doc})
install(DIRECTORY docs examples DESTINATION ${doc} PATTERN *.reduced EXCLUDE
        PATTERN *.captured EXCLUDE)

# Debian ships these two only in shared form, and other systems have other versions of them.
foreach(soname libfmt.so.9 libtomlplusplus.so.3)
  find_library(${soname}_PATH ${soname} REQUIRED)
  file(REAL_PATH ${${soname}_PATH} library)
  install(FILES ${library} DESTINATION lib/cureduce RENAME ${soname})
endforeach()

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

# The terms of each library in NOTICE, from the Debian package that it was linked from.
foreach(package libarchive-dev libclang-22-dev libcli11-dev libfmt-dev liblz4-dev
                libsqlite3-dev
                libsqlitecpp-dev libtomlplusplus-dev libzstd-dev llvm-22-dev nlohmann-json3-dev
                zlib1g-dev)
  file(REAL_PATH /usr/share/doc/${package}/copyright terms)
  string(REGEX REPLACE "-dev$" ".txt" name ${package})
  install(FILES ${terms} DESTINATION ${doc}/third-party RENAME ${name})
endforeach()
