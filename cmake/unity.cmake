# Most of the time of compiling and linting goes into headers, so a folder's files are compiled as one.
function(ulpgate_unity_by_folder target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    file(RELATIVE_PATH path "${PROJECT_SOURCE_DIR}" "${source}")
    string(REGEX MATCH "^((emulator|harness|references|reports|tests)/[a-z_]+/|[a-z_]+)" folder "${path}")
    string(MAKE_C_IDENTIFIER "${folder}" group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()

# The option goes on the file that CMake makes of each folder, since a source with options of its own is compiled alone.
function(ulpgate_optimise_lightly target)
  foreach(folder IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER "${folder}" group)
    set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_${group}_cxx.cxx"
      PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
  endforeach()
endfunction()

# At -O2, GCC leaves a loop scalar if its length is not known. -fno-trapping-math would let it vectorise more, but with that
# GCC 12 turns a conversion to an integer and back into trunc, which keeps the sign of a zero.
function(ulpgate_vectorise target)
  foreach(folder IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER "${folder}" group)
    set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_${group}_cxx.cxx"
      PROPERTIES COMPILE_OPTIONS -ftree-vectorize)
  endforeach()
endfunction()
