add_subdirectory(inject)
cureduce_library(capture PRECOMPILED standard USES workers output -llz4)
add_dependencies(capture cureduce_inject)
