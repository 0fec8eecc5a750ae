# The library behind ulpgate_assertion.h. It exports only C, so that any compiler can call it.
add_library(ulpgate_assertion SHARED within_ulp.cpp ../harness/compare/by_formula.cpp ../harness/compare/by_reference.cpp)
set_target_properties(ulpgate_assertion PROPERTIES SOVERSION 1 UNITY_BUILD ON)
target_link_libraries(ulpgate_assertion PRIVATE ulpgate_references)
target_link_options(ulpgate_assertion PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" LINKER:--as-needed)

# A caller has loaded its machine's C++ runtime first, so a newer one cannot be brought as a shared library.
if(ULPGATE_CONDA_PREFIX)
  target_link_options(ulpgate_assertion PRIVATE -static-libstdc++ -static-libgcc)
  foreach(target ulpgate_references ulpgate_assertion)
    target_compile_definitions(${target} PRIVATE FMT_HEADER_ONLY)
  endforeach()
endif()
