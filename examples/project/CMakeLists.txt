# A project that uses an installed ulpgate, or an unpacked bundle:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=/opt/ulpgate && cmake --build build && ctest --test-dir build
cmake_minimum_required(VERSION 3.22)
project(my_math LANGUAGES CXX)

find_package(ulpgate 0.1 REQUIRED)
find_package(GTest REQUIRED)
enable_testing()

add_library(my_math STATIC my_math.cpp)
set_target_properties(my_math PROPERTIES POSITION_INDEPENDENT_CODE ON)

# Single values, in the project's own tests.
add_executable(my_math_test my_math_test.cpp)
target_link_libraries(my_math_test PRIVATE my_math ulpgate::assertion GTest::gtest_main)
add_test(NAME values COMMAND my_math_test)

# Special values and a large sample, through ulpgate. With --effort full, it is every input.
ulpgate_add_backend(my_backend backend.cpp)
target_link_libraries(my_backend PRIVATE my_math)
ulpgate_add_gate(gate BACKEND my_backend CASES elementwise/libm/rsqrt/f32
  OPTIONS --budgets "${CMAKE_CURRENT_SOURCE_DIR}/budgets.json")
