cmake_minimum_required(VERSION 3.25)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS support/version.h)
file(STRINGS support/version.h version REGEX releaseVersion)
string(REGEX MATCH "[0-9]+[0-9.]*" version "${version}")
project(cureduce VERSION ${version} LANGUAGES C CXX
        DESCRIPTION "A test-case reducer for CUDA kernels")

include(cmake/Dependencies.cmake)
include(cmake/Units.cmake)
include(cmake/Libraries.cmake)
include(cmake/Embed.cmake)

# Each folder may include only those before it.
foreach(folder support toolkit kernel output ptx frontend oracle transforms db workers capture
               reducer cli)
  add_subdirectory(${folder})
endforeach()

include(cmake/Install.cmake)
include(cmake/Packages.cmake)

enable_testing()
add_subdirectory(tests)
add_subdirectory(bench)
