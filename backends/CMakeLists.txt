# One backend: a folder of modules for one platform and one toolchain. This is a project of its own, which needs
# only numbers/ and screens/ beside it, so that any compiler can build it.
cmake_minimum_required(VERSION 3.22)
set(ULPGATE_PLATFORM host CACHE STRING "A folder of platforms/")
include(platforms/${ULPGATE_PLATFORM}/environment.cmake OPTIONAL)
project(ulpgate_backend LANGUAGES CXX)

set(ULPGATE_KERNEL_FLAGS "" CACHE STRING "Flags under test. The screen never gets them.")
set(ULPGATE_BACKEND_DIR "${CMAKE_BINARY_DIR}/backends/${ULPGATE_PLATFORM}" CACHE PATH "Where the modules go")
set(ULPGATE_CASES "*" CACHE STRING "Globs, with spaces between them: only these of Eigen's cases are built")
set(ULPGATE_EIGEN AUTO CACHE STRING "The folder that holds Eigen/Core; AUTO for the system's, if any; or OFF")
option(ULPGATE_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 17)
include(modules.cmake)

ulpgate_add_module(platform STRICT SOURCES ${platform_sources})

file(GLOB screen_sources CONFIGURE_DEPENDS ../screens/*.cpp ../screens/functions/*.cpp)
ulpgate_add_module(screen STRICT SOURCES ${screen_sources} OPTIONS ${screen_options} LIBRARIES ${screen_libraries})

foreach(library libm intrinsic)
  file(GLOB sources CONFIGURE_DEPENDS kernels/${library}/*.cpp)
  ulpgate_add_module(${library} SOURCES ${sources} kernels/math_version.cpp)
endforeach()

add_subdirectory(kernels/eigen)

if(ULPGATE_TESTS)
  add_subdirectory(kernels/faulty)
endif()
