# What tests/install needs beside the other tests.
target_link_libraries(ulpgate_tests PRIVATE ulpgate_api)

# Those tests build the example as a project of its own. This is never built, and shows its files to the linter.
file(GLOB example_sources CONFIGURE_DEPENDS examples/project/*.cpp)
add_library(example_for_lint OBJECT EXCLUDE_FROM_ALL ${example_sources})
target_include_directories(example_for_lint PRIVATE api backends/abi)
set_target_properties(example_for_lint PROPERTIES UNITY_BUILD ON)
