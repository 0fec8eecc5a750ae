find_package(GTest REQUIRED)
find_path(RAPIDCHECK_INCLUDE_DIR rapidcheck.h REQUIRED)
find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)
set(ULPGATE_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python that has the jsonschema and numpy packages")

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER test_sources EXCLUDE REGEX "pretend_gpu.cpp$|/tests/sanitized/|/tests/emulator/")
add_executable(ulpgate_tests ${test_sources})
ulpgate_unity_by_folder(ulpgate_tests)
# Beside ulpgate, so that it finds the same backends and budgets.
set_target_properties(ulpgate_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_compile_options(ulpgate_tests PRIVATE -O1)
target_include_directories(ulpgate_tests SYSTEM PRIVATE "${RAPIDCHECK_INCLUDE_DIR}")
target_include_directories(ulpgate_tests PRIVATE "${PROJECT_SOURCE_DIR}/backends/platforms/host")
target_compile_definitions(ulpgate_tests PRIVATE
  ULPGATE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" ULPGATE_PYTHON="${ULPGATE_PYTHON}"
  ULPGATE_CPACK="${CMAKE_CPACK_COMMAND}")
target_link_libraries(ulpgate_tests PRIVATE
  ulpgate_core GTest::gmock_main "${RAPIDCHECK_LIBRARY}")

add_library(pretend_gpu MODULE support/pretend_gpu.cpp)
set_target_properties(pretend_gpu PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_include_directories(pretend_gpu PRIVATE "${PROJECT_SOURCE_DIR}")
add_dependencies(ulpgate_tests pretend_gpu)

# The code objects of a platform are checked where it is built; scripts/test insists that all are.
foreach(platform IN LISTS ulpgate_built_platforms)
  string(TOUPPER ${platform} upper)
  target_compile_definitions(ulpgate_tests PRIVATE ULPGATE_BUILT_${upper})
endforeach()

add_executable(ulpgate_sanitized_tests sanitized/leak_test.cpp)
target_include_directories(ulpgate_sanitized_tests PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_options(ulpgate_sanitized_tests PRIVATE -O0 -fsanitize=address,undefined)
target_link_options(ulpgate_sanitized_tests PRIVATE -fsanitize=address,undefined)
target_link_libraries(ulpgate_sanitized_tests PRIVATE ulpgate_api GTest::gtest_main nlohmann_json::nlohmann_json)

include(GoogleTest)
gtest_discover_tests(ulpgate_sanitized_tests DISCOVERY_MODE PRE_TEST)
# A printed parameter holds addresses, which would give its test a new name in every run.
gtest_discover_tests(ulpgate_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)

if(TARGET ulpgate_emulator_core)
  add_subdirectory(emulator)
endif()
