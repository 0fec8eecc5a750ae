# Each GPU platform has a compiler of its own, and so a build tree of its own. A platform's detect.cmake sets
# platform_compiler, if it finds one, and the platform_settings for that tree.
include(ExternalProject)
include("${PROJECT_SOURCE_DIR}/backends/architectures.cmake")

set(ULPGATE_GPU_TENSOR_FILES . CACHE STRING "ULPGATE_TENSOR_FILES, for the GPU platforms")
option(ULPGATE_ALL_ARCHITECTURES "AUTO stands for all current GPUs, and not for this machine's" OFF)
set(ulpgate_platforms host)
set(ulpgate_built_platforms host)
file(GLOB detectors CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/backends/platforms/*/detect.cmake")
foreach(detector IN LISTS detectors)
  cmake_path(GET detector PARENT_PATH folder)
  cmake_path(GET folder FILENAME platform)
  string(TOUPPER "ULPGATE_${platform}" switch)
  set(${switch} AUTO CACHE STRING "Build the ${platform} backend: ON, OFF, or AUTO for where its compiler is found")
  list(APPEND ulpgate_platforms ${platform})
  include("${detector}")
  ulpgate_offer_architectures(${platform})
  set(modules "${PROJECT_BINARY_DIR}/backends/${platform}")

  if(NOT ${switch} OR (${switch} STREQUAL AUTO AND NOT platform_compiler))
    message(STATUS "The ${platform} backend is not built")
    # Or an earlier build's would go stale, and still be used.
    file(REMOVE_RECURSE "${modules}" "${PROJECT_BINARY_DIR}/selftest/${platform}")
    continue()
  elseif(NOT platform_compiler)
    message(FATAL_ERROR "${switch} is ON, but no compiler for ${platform} was found")
  endif()

  list(APPEND ulpgate_built_platforms ${platform})
  list(JOIN ${switch}_ARCHITECTURES | architectures)
  # Found here, so that the platform's tree is configured again when the answer changes.
  ulpgate_find_machine_gpus(machine_gpus ${platform})
  ExternalProject_Add(${platform}_backend
    SOURCE_DIR "${PROJECT_SOURCE_DIR}/backends"
    PREFIX "${PROJECT_BINARY_DIR}/backends-build"
    BINARY_DIR "${PROJECT_BINARY_DIR}/backends-build/${platform}"
    LIST_SEPARATOR |
    CMAKE_ARGS ${platform_settings}
      "-DULPGATE_PLATFORM:STRING=${platform}"
      "-D${switch}_ARCHITECTURES:STRING=${architectures}"
      "-DULPGATE_ALL_ARCHITECTURES:BOOL=${ULPGATE_ALL_ARCHITECTURES}"
      "-DULPGATE_MACHINE_GPUS:STRING=${machine_gpus}"
      "-DULPGATE_BACKEND_DIR:PATH=${modules}"
      "-DULPGATE_EIGEN:STRING=${ULPGATE_EIGEN}"
      "-DULPGATE_BOOST:STRING=${ULPGATE_BOOST}"
      "-DULPGATE_CASES:STRING=${ULPGATE_CASES}"
      "-DULPGATE_TENSOR_FILES:STRING=${ULPGATE_GPU_TENSOR_FILES}"
      "-DULPGATE_CONDA_PREFIX:PATH=${ULPGATE_CONDA_PREFIX}"
      "-DULPGATE_TESTS:BOOL=${ULPGATE_TESTS}"
      "-DULPGATE_WERROR:BOOL=${ULPGATE_WERROR}"
      "-DCMAKE_BUILD_TYPE:STRING=Release"
    BUILD_ALWAYS ON
    USES_TERMINAL_BUILD ON
    INSTALL_COMMAND "")
endforeach()

install(CODE "set(built_backends \"${PROJECT_BINARY_DIR}/backends\")
              set(platforms \"${ulpgate_platforms}\")" COMPONENT bundled EXCLUDE_FROM_ALL)
install(SCRIPT "${CMAKE_CURRENT_LIST_DIR}/bundle_architectures.cmake" COMPONENT bundled EXCLUDE_FROM_ALL)
