cureduce_library(kernel RECURSE PRECOMPILED standard JOINS case values edit USES toolkit)
