# Builds files into the program.

# Appends to `variable` a call embed("MOUNT/NAME", CONTENT) for each file under `root` that matches
# one of the further arguments. CONTENT lives only as long as the call.
function(cureduce_embed variable mount root)
  set(calls "${${variable}}")
  list(TRANSFORM ARGN PREPEND ${root}/)
  file(GLOB_RECURSE names RELATIVE ${root} CONFIGURE_DEPENDS ${ARGN})
  foreach(name ${names})
    string(APPEND calls "embed(\"${mount}/${name}\", (const char[]){\n#embed \"${root}/${name}\"\n, 0});\n")
  endforeach()
  set(${variable} "${calls}" PARENT_SCOPE)
endfunction()

# Writes such calls into a file that the sources of `target` can include.
function(cureduce_write_embedded target file rows)
  file(CONFIGURE OUTPUT ${file} CONTENT [[
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc23-extensions"
#pragma clang diagnostic ignored "-Wc99-extensions"
@rows@
#pragma clang diagnostic pop
]] @ONLY)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
