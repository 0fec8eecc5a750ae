# What find_package(ulpgate) reads. docs/install.md is its manual.
#   ulpgate::ulpgate     the program
#   ulpgate::abi         ulpgate_abi.h, for a backend
#   ulpgate::api         ulpgate.h, with libulpgate
#   ulpgate::assertion   ulpgate_assertion.h and ulpgate_gtest.hpp, with the same library
include("${CMAKE_CURRENT_LIST_DIR}/ulpgate-targets.cmake")

# ulpgate_add_backend(NAME SOURCE...) makes the target NAME: a module, alone in the folder backends/NAME.
function(ulpgate_add_backend name)
  add_library(${name} MODULE ${ARGN})
  set_target_properties(${name} PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/backends/${name}")
  target_link_libraries(${name} PRIVATE ulpgate::abi)
  # Two modules must never share an inline function or its statics.
  target_link_options(${name} PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map")
endfunction()

# ulpgate_add_gate(NAME BACKEND B CASES GLOB... [OPTIONS ...]) makes a test of `ulpgate run`.
# B is a target of ulpgate_add_backend, a platform or a folder. Every case must run and be held to a budget.
function(ulpgate_add_gate name)
  cmake_parse_arguments(PARSE_ARGV 1 gate "" BACKEND "CASES;OPTIONS")
  if(NOT DEFINED gate_BACKEND OR NOT DEFINED gate_CASES OR DEFINED gate_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: ulpgate_add_gate(NAME BACKEND B CASES GLOB... [OPTIONS ...])")
  endif()
  if(TARGET "${gate_BACKEND}")
    set(gate_BACKEND "$<TARGET_FILE_DIR:${gate_BACKEND}>")
  endif()
  list(TRANSFORM gate_CASES PREPEND --require= OUTPUT_VARIABLE required)
  add_test(NAME ${name}
    COMMAND ulpgate::ulpgate run ${gate_CASES} ${required} --shard 1/1 --backend "${gate_BACKEND}" ${gate_OPTIONS})
endfunction()
