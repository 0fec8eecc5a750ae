# What `ulpgate build` asks for, in the same words on every platform. Lists have commas between their items.
#   ULPGATE_COMPILER, ULPGATE_ARCHITECTURES   may be empty
#   ULPGATE_MACHINE_GPUS, ULPGATE_INSTALLED_ARCHITECTURES   likewise; architectures.cmake reads them
#   ULPGATE_ONLY   libraries that must be built; `found` adds all under test. Unset, every module is built.
string(REPLACE "," ";" only "${ULPGATE_ONLY}")
if(NOT only)
  return()
endif()

string(TOUPPER "${ULPGATE_PLATFORM}" upper_platform)
if(ULPGATE_ARCHITECTURES)
  string(REPLACE "," ";" architectures "${ULPGATE_ARCHITECTURES}")
  set(ULPGATE_${upper_platform}_ARCHITECTURES "${architectures}" CACHE STRING "")
endif()

set(compiler_variable CMAKE_CXX_COMPILER)
include("${CMAKE_CURRENT_LIST_DIR}/platforms/${ULPGATE_PLATFORM}/detect.cmake" OPTIONAL)
if(ULPGATE_COMPILER)
  set(platform_compiler "${ULPGATE_COMPILER}")
elseif(DEFINED platform_compiler AND NOT platform_compiler)
  message(FATAL_ERROR "No compiler for ${ULPGATE_PLATFORM} was found; name one with --compiler")
endif()
if(platform_compiler)
  set(${compiler_variable} "${platform_compiler}" CACHE FILEPATH "")
endif()

# Checks that nothing requested is missing.
function(ulpgate_conclude_recipe)
  foreach(library IN LISTS only)
    if(NOT library STREQUAL found AND NOT TARGET ${library}_module)
      message(FATAL_ERROR "${library} was asked for, but its headers were not found, or it is not for ${ULPGATE_PLATFORM}")
    endif()
  endforeach()
endfunction()
cmake_language(DEFER CALL ulpgate_conclude_recipe)
