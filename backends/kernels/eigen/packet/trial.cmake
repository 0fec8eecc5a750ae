# Finds the rows of kernels.cpp that this Eigen cannot compile, and writes them to OUTPUT.
#   cmake -DOUTPUT=FILE -P trial.cmake -- COMPILER ARGUMENT...
# Eigen's generic primitives accept any type and fail inside their bodies, where SFINAE does not look. A compiler
# reports each broken template once, for the first row that uses it, so the trial repeats until no row is named.
cmake_minimum_required(VERSION 3.22)

set(command "")
math(EXPR last "${CMAKE_ARGC} - 1")
foreach(i RANGE ${last})
  if(in_command)
    list(APPEND command "${CMAKE_ARGV${i}}")
  elseif(CMAKE_ARGV${i} STREQUAL "--")
    set(in_command TRUE)
  endif()
endforeach()

# The trial has a header of its own, so that an interrupted one leaves no half-made OUTPUT.
cmake_path(GET OUTPUT PARENT_PATH folder)
set(draft "${folder}/trial/packet_lacking.hpp")
set(ENV{LC_ALL} C)
set(lacking "")
while(TRUE)
  set(text "// Made by trial.cmake.\n#pragma once\nnamespace ulpgate::kernels::packet {\n")
  foreach(row IN LISTS lacking)
    string(APPEND text "namespace rows { struct ${row}; }\n"
                       "template <> inline constexpr bool is_lacking<rows::${row}> = true;\n")
  endforeach()
  file(WRITE "${draft}" "${text}}\n")

  execute_process(COMMAND ${command} RESULT_VARIABLE status OUTPUT_VARIABLE log ERROR_VARIABLE log)
  string(REGEX MATCHALL "wise<[a-z:]*rows::[a-z0-9_]+|Row ?= ?[a-z:]*rows::[a-z0-9_]+" named "${log}")
  list(TRANSFORM named REPLACE ".*::" "")
  list(REMOVE_DUPLICATES named)
  list(REMOVE_ITEM named ${lacking} "")
  if(NOT named)
    break()
  endif()
  if(NOT lacking)
    file(WRITE "${folder}/trial/errors.log" "")
  endif()
  file(APPEND "${folder}/trial/errors.log" "${log}")
  list(APPEND lacking ${named})
endwhile()

# Every Eigen has these two, so without them it is the trial that is broken.
if((NOT status EQUAL 0 AND NOT log MATCHES "end of trial") OR padd_f32 IN_LIST lacking OR pload_f32 IN_LIST lacking)
  message(FATAL_ERROR "The packet kernels do not compile; see also ${folder}/trial/errors.log\n${log}")
endif()
file(COPY_FILE "${draft}" "${OUTPUT}")
