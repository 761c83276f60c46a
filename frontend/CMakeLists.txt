cureduce_library(frontend RECURSE PRECOMPILED clang JOINS dialect parse step_zero/flatten
                 step_zero/prune USES kernel clang_libraries)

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

file(CONFIGURE OUTPUT embedded_headers.inc CONTENT [[
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc23-extensions"
#pragma clang diagnostic ignored "-Wc99-extensions"
@rows@
#pragma clang diagnostic pop
]] @ONLY)
target_include_directories(frontend PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
