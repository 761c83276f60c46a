cureduce_library(emulator RECURSE PRECOMPILED vector USES kernel ptx)
