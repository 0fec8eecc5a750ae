cmake_minimum_required(VERSION 3.22)
project(ulpgate VERSION 0.1.0 LANGUAGES CXX)

option(ULPGATE_TESTS "Build the tests, and the faulty kernels that they use" OFF)
option(ULPGATE_BENCHMARKS "Build the benchmark" OFF)
option(ULPGATE_WERROR "Treat warnings as errors" OFF)
set(ULPGATE_PYTHON_PACKAGE AUTO CACHE STRING "Build the Python package: ON, OFF, or AUTO for where Python's headers are found")
set(ULPGATE_CONDA_PREFIX "" CACHE PATH "The toolchain of scripts/bundle --portable, whose C++ runtime is packed too")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(SKBUILD)
  include(cmake/ccache.cmake)
endif()
include(cmake/dependencies.cmake)

add_subdirectory(backends backends-build/host)
include(cmake/gpu_backends.cmake)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE -O2)
add_compile_options(-Wall -Wextra -Wshadow -ffp-contract=off ${ULPGATE_COMPILER_WORKAROUNDS}
  $<$<BOOL:${ULPGATE_WERROR}>:-Werror>)
include(cmake/embed.cmake)
include(cmake/unity.cmake)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS
  text/*.cpp references/*.cpp budgets/*.cpp reports/*.cpp harness/*.cpp suites/*.cpp gate/*.cpp)
add_library(ulpgate_core STATIC ${core_sources})
ulpgate_unity_by_folder(ulpgate_core)
# Left out since it is slow to compile and seldom changes. Its time is spent inside MPFR, so -O2 would gain
# little. With GNU's extensions on, a newer Boost would need libquadmath.
set_source_files_properties(references/boost_math.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "-O1;-std=c++20")
# Left out since it takes as long as the rest of its folder.
set_source_files_properties(reports/json.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# These folders do their work once for a case or a run, so -O2 would only make them slower to compile.
ulpgate_optimise_lightly(ulpgate_core gate harness/build/ harness/check/ harness/worker/ reports/answer/ reports/compare/
  reports/render/ reports/table/ suites)
# These have loops for references/vectors.hpp.
ulpgate_vectorise(ulpgate_core references harness/mma/ harness/operations/)
ulpgate_embed(ulpgate_core page_style reports/render/page.css)
ulpgate_embed(ulpgate_core page_script reports/render/page.js)
ulpgate_embed(ulpgate_core table_style reports/table/table.css)
foreach(part basics words curves charts detail)
  ulpgate_embed(ulpgate_core page_${part} reports/render/page_${part}.js)
endforeach()
file(GLOB platform_descriptions CONFIGURE_DEPENDS backends/platforms/*/platform.json)
ulpgate_embed(ulpgate_core platform_descriptions ${platform_descriptions})
set_target_properties(ulpgate_core PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
list(JOIN ulpgate_platforms "\",\"" quoted_platforms)
target_compile_definitions(ulpgate_core PUBLIC
  ULPGATE_VERSION="${PROJECT_VERSION}" ULPGATE_PLATFORMS="${quoted_platforms}")
target_include_directories(ulpgate_core PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(ulpgate_core PUBLIC ulpgate_dependencies)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(ulpgate ${cli_sources})
ulpgate_unity_by_folder(ulpgate)
ulpgate_optimise_lightly(ulpgate cli)
target_link_libraries(ulpgate PRIVATE ulpgate_core CLI11::CLI11)

add_subdirectory(api)
add_subdirectory(python)
add_subdirectory(emulator)

file(CREATE_LINK "${PROJECT_SOURCE_DIR}/budgets/data" "${PROJECT_BINARY_DIR}/budgets" SYMBOLIC)
set(backend_sources backends numbers screens)  # what `ulpgate build` builds from
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/source")
foreach(folder IN LISTS backend_sources)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${PROJECT_BINARY_DIR}/source/${folder}" SYMBOLIC)
endforeach()

if(ULPGATE_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
if(ULPGATE_TESTS)
  enable_testing()
  add_subdirectory(tests)
  include(cmake/package_tests.cmake)
endif()
include(cmake/install.cmake)
