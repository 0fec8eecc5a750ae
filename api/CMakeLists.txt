# libulpgate. It exports only C, so that any compiler can call it, and lies beside the program, where it finds the
# backends and the budgets.
file(GLOB api_sources CONFIGURE_DEPENDS *.cpp)
add_library(ulpgate_api SHARED ${api_sources})
set_target_properties(ulpgate_api PROPERTIES
  OUTPUT_NAME ulpgate SOVERSION 1 UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_include_directories(ulpgate_api PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/backends/abi>")
target_link_libraries(ulpgate_api PRIVATE ulpgate_core)
target_link_options(ulpgate_api PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" LINKER:--as-needed LINKER:-z,nodelete)

# A caller has loaded its machine's C++ runtime first, so a newer one cannot be brought as a shared library.
# libgcc stays shared: exceptions pass through oneTBB, and two unwinders in one process abort.
if(ULPGATE_CONDA_PREFIX)
  target_link_options(ulpgate_api PRIVATE -static-libstdc++)
  target_compile_definitions(ulpgate_dependencies INTERFACE FMT_HEADER_ONLY)
endif()
