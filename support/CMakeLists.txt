cureduce_library(support PRECOMPILED standard USES llvm_support Threads::Threads fmt::fmt)
