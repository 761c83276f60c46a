cureduce_library(frontend RECURSE PRECOMPILED clang JOINS dialect parse ptx step_zero/flatten
                 step_zero/prune USES kernel ptx clang_libraries)

# The program must run where no Clang is installed, so it carries the headers that Clang needs.
set(resources ${CLANG_RESOURCE_DIR}/include)
cureduce_embed(rows prelude ${CMAKE_CURRENT_SOURCE_DIR}/headers *)
cureduce_embed(rows prelude ${resources} __clang_cuda_runtime_wrapper.h)
cureduce_embed(rows clang/include/cuda_wrappers ${resources}/cuda_wrappers *)
cureduce_embed(rows clang/include ${resources} __clang_cuda_*.h __float_*.h __std*.h float.h
               inttypes.h iso646.h limits.h std*.h)
cureduce_write_embedded(frontend embedded_headers.inc "${rows}")
