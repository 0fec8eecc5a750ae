# The module of `ulpgate build --library`. For each number N in ULPGATE_OWN_LIBRARIES, ulpgate sets:
#   ULPGATE_OWN_FILE_N        the library's absolute path
#   ULPGATE_OWN_DIGEST_N      its digest if it is an archive, and otherwise nothing
#   ULPGATE_OWN_FUNCTIONS_N   the name, the kernel and the type of each function to test
set(archives "")
foreach(n IN LISTS ULPGATE_OWN_LIBRARIES)
  if(NOT "${ULPGATE_OWN_DIGEST_${n}}" STREQUAL "")
    list(APPEND archives "${ULPGATE_OWN_FILE_${n}}")
  endif()
endforeach()

set(rows "")
set(facts "")
set(objects "")
set(shared_libraries "")
foreach(n IN LISTS ULPGATE_OWN_LIBRARIES)
  set(file "${ULPGATE_OWN_FILE_${n}}")
  set(functions "${ULPGATE_OWN_FUNCTIONS_${n}}")
  set(names "")
  while(functions)
    list(POP_FRONT functions name kernel type)
    list(APPEND names ${name})
    string(APPEND rows "ULPGATE_OWN_FUNCTION(${name}, \"${kernel}\", ${type})\n")
    string(APPEND facts "  abi::add_fact(\"own_function.${name}\", R\"fact(${file})fact\");\n")
  endwhile()

  if(NOT file IN_LIST archives)
    list(APPEND shared_libraries "${file}")
    cmake_path(GET file PARENT_PATH folder)
    # Its soname is found beside it, or else beside the file that it is a link to.
    file(REAL_PATH "${file}" real_file)
    cmake_path(GET real_file PARENT_PATH real_folder)
    list(PREPEND tested_library_dirs "${folder}" "${real_folder}")
    list(APPEND tested_link_words "${file}")
    continue()
  endif()

  # An archive may hold a whole C library, whose malloc and snprintf must not serve the rest of the module. So
  # the functions, and whatever they need, are first linked into one object that shows only their names.
  string(APPEND facts "  abi::add_fact(R\"fact(own_archive.${file})fact\", \"${ULPGATE_OWN_DIGEST_${n}}\");\n")
  list(TRANSFORM names PREPEND -Wl,--require-defined= OUTPUT_VARIABLE required)
  list(TRANSFORM names PREPEND --keep-global-symbol= OUTPUT_VARIABLE shown)
  set(object "${CMAKE_CURRENT_BINARY_DIR}/archive_${n}.o")
  add_custom_command(OUTPUT "${object}" VERBATIM
    COMMAND "${CMAKE_CXX_COMPILER}" -r -nostdlib ${required} -Wl,--start-group "${file}" ${archives} -Wl,--end-group
      -o "${object}"
    COMMAND "${CMAKE_OBJCOPY}" ${shown} "${object}")
  list(APPEND objects "${object}")
endforeach()

file(CONFIGURE OUTPUT kernels.cpp @ONLY CONTENT [[
#include "backends/kernels/own_library/rows.hpp"

namespace ulpgate::kernels {
@rows@
const abi::OnOpen describe([] {
@facts@});
}  // namespace ulpgate::kernels
]])
# Without math_version.cpp the module does not claim to have glibc, and so gets none of glibc's budgets.
ulpgate_add_module(libm SOURCES "${CMAKE_CURRENT_BINARY_DIR}/kernels.cpp" ${objects})
# They come before any library that the flags name, since the first definition of a function is the one used.
target_link_options(libm_module BEFORE PRIVATE ${shared_libraries})
