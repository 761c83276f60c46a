cureduce_library(kernel RECURSE PRECOMPILED standard
                 USES llvm_support Threads::Threads fmt::fmt -ltomlplusplus)
