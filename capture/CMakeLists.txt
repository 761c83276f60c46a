add_subdirectory(inject)
cureduce_library(capture PRECOMPILED standard USES reducer)
add_dependencies(capture cureduce_inject)
