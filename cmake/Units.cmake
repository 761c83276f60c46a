# The sources of a folder are compiled and linted as one unit. Most of the cost of a file, to the
# compiler and to clang-tidy alike, is a fixed one for its headers.
#
# A unit is the text of its files, and not a list of includes as in CMake's unity build, because
# some warnings and checks look only at the main file.

option(CUREDUCE_UNITS "Compile each folder as one unit. Off, an edit rebuilds only its file." ON)

# clang-tidy looks for its settings in the folders above a unit.
foreach(folder . tests transforms)
  configure_file(${folder}/.clang-tidy units/${folder}/.clang-tidy COPYONLY)
endforeach()

# Replaces the absolute paths in the list `variable` by one unit for each of their folders. Further
# arguments name subfolders that join the unit of their parent, as a unit has a fixed cost too.
function(cureduce_join_sources variable)
  if(NOT CUREDUCE_UNITS)
    return()
  endif()
  set(folders "")
  foreach(source ${${variable}})
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${source})
    cmake_path(GET name PARENT_PATH folder)
    file(RELATIVE_PATH subfolder ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/${folder})
    if(subfolder AND subfolder IN_LIST ARGN)
      cmake_path(GET folder PARENT_PATH folder)
    endif()
    list(APPEND folders ${folder})
    list(APPEND names_${folder} ${name})
  endforeach()
  list(REMOVE_DUPLICATES folders)

  set(units "")
  foreach(folder ${folders})
    set(unit ${PROJECT_BINARY_DIR}/units/${folder}/unit.cpp)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/units/${folder})
    list(TRANSFORM names_${folder} PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE paths)
    add_custom_command(OUTPUT ${unit} DEPENDS ${paths} COMMENT "Joining ${folder}" VERBATIM
                       COMMAND awk [[FNR == 1 { print "#line 1 \"" FILENAME "\"" } 1]]
                               ${names_${folder}} > ${unit}
                       WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    list(APPEND units ${unit})
  endforeach()
  set(${variable} ${units} PARENT_SCOPE)
endfunction()
