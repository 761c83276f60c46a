cureduce_library(frontend RECURSE PRECOMPILED clang USES kernel clang_libraries)

# The program must run where no Clang is installed, so it carries the headers that Clang needs.
set(rows "")
function(embed_headers mount root)
  list(TRANSFORM ARGN PREPEND ${root}/)
  file(GLOB_RECURSE names RELATIVE ${root} CONFIGURE_DEPENDS ${ARGN})
  foreach(name ${names})
    string(APPEND rows "embed(\"${mount}/${name}\", (const char[]){\n#embed \"${root}/${name}\"\n, 0});\n")
  endforeach()
  set(rows "${rows}" PARENT_SCOPE)
endfunction()

set(resources ${CLANG_RESOURCE_DIR}/include)
embed_headers(prelude ${CMAKE_CURRENT_SOURCE_DIR}/headers *)
embed_headers(prelude ${resources} __clang_cuda_runtime_wrapper.h)
embed_headers(clang/include/cuda_wrappers ${resources}/cuda_wrappers *)
embed_headers(clang/include ${resources} __clang_cuda_*.h __float_*.h __std*.h float.h inttypes.h
              iso646.h limits.h std*.h)

file(CONFIGURE OUTPUT embedded_headers.inc CONTENT "${rows}")
set_source_files_properties(file_system.cpp PROPERTIES
                            INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}
                            COMPILE_OPTIONS "-Wno-c23-extensions;-Wno-c99-extensions")
