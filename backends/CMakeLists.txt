# One backend: a folder of modules for one platform and one toolchain. This is a project of its own, which needs
# only numbers/ and screens/ beside it, so that any compiler can build it.
cmake_minimum_required(VERSION 3.22)
set(ULPGATE_PLATFORM host CACHE STRING "A folder of platforms/")
include(platforms/${ULPGATE_PLATFORM}/environment.cmake OPTIONAL)
include(recipe.cmake)
project(ulpgate_backend LANGUAGES CXX)

set(ULPGATE_KERNEL_FLAGS "" CACHE STRING "Flags under test. The screen never gets them.")
set(ULPGATE_BACKEND_DIR "${CMAKE_BINARY_DIR}/backends/${ULPGATE_PLATFORM}" CACHE PATH "Where the modules go")
set(ULPGATE_CASES "*" CACHE STRING "Globs, with spaces between them: only these of Eigen's cases are built")
set(ULPGATE_EIGEN AUTO CACHE STRING "The folder that holds Eigen/Core; AUTO for the system's, if any; or OFF")
set(ULPGATE_TENSOR_FILES . CACHE STRING "Patterns, with spaces between them: only these of kernels/eigen/tensor are built")
option(ULPGATE_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 17)
include(modules.cmake)

ulpgate_add_module(platform STRICT SOURCES ${platform_sources})
# `ulpgate build` and `check` read which GPUs this screen serves.
file(WRITE "${ULPGATE_BACKEND_DIR}/architecture.txt" "${architecture}\n")

file(GLOB screen_sources CONFIGURE_DEPENDS ../screens/*.cpp ../screens/functions/*.cpp)
ulpgate_add_module(screen STRICT SOURCES ${screen_sources} OPTIONS ${screen_options} LIBRARIES ${screen_libraries})

foreach(library libm intrinsic)
  if(library STREQUAL libm AND DEFINED ULPGATE_OWN_LIBRARIES)
    add_subdirectory(kernels/own_library)
    continue()
  endif()
  file(GLOB sources CONFIGURE_DEPENDS kernels/${library}/*.cpp)
  ulpgate_add_module(${library} SOURCES ${sources} kernels/math_version.cpp)
endforeach()

add_subdirectory(kernels/probe)
add_subdirectory(kernels/check)
add_subdirectory(kernels/eigen)

# The vendor's libraries. Only their headers are needed here: the rest is loaded when a backend runs.
function(add_if_header_is_found library header)
  find_path(${library}_include_dir ${header} HINTS ${vendor_include_dirs})
  if(NOT ${library}_include_dir)
    message(STATUS "${header} was not found, so the ${library} cases are not built")
    file(REMOVE "${ULPGATE_BACKEND_DIR}/${library}.so")
    return()
  endif()
  file(GLOB sources CONFIGURE_DEPENDS kernels/${library}/*.cpp)
  ulpgate_add_module(${library} SOURCES ${sources} LIBRARIES ${CMAKE_DL_LIBS})
  target_include_directories(${library}_module SYSTEM PRIVATE "${${library}_include_dir}")
  if(${library}_architectures)
    set_target_properties(${library}_module PROPERTIES ${language}_ARCHITECTURES "${${library}_architectures}")
  endif()
endfunction()
while(vendor_libraries)
  list(POP_FRONT vendor_libraries library header)
  add_if_header_is_found(${library} ${header})
endwhile()

if(NOT only)
  add_subdirectory(kernels/faulty/selftest)
endif()
if(ULPGATE_TESTS)
  add_subdirectory(kernels/faulty)
endif()
