# Runs as the last step of an installation, and takes the paths of the build out of its programs.

set(prefix "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
set(libraries ${prefix}/lib/cureduce)
function(run program)
  execute_process(COMMAND ${env}/bin/${program} ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(GLOB carried ${libraries}/*.so*)
run(llvm-strip ${prefix}/bin/cureduce ${carried})
# Unlike a RUNPATH, an RPATH goes before the older libraries that LD_LIBRARY_PATH may lead to.
run(patchelf --force-rpath --set-rpath $ORIGIN/../lib/cureduce ${prefix}/bin/cureduce)
run(patchelf --remove-rpath ${libraries}/libcureduce_inject.so)
run(patchelf --replace-needed ${env}/lib/libsqlite3.so libsqlite3.so.0 ${libraries}/libSQLiteCpp.so.0)
