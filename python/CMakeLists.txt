# The Python package. In the build tree it is links to the sources, so that PYTHONPATH=build/python imports it.
set(package_dir "${CMAKE_CURRENT_BINARY_DIR}/ulpgate")
if(NOT ULPGATE_PYTHON_PACKAGE OR NOT Python_FOUND OR NOT DLPACK_INCLUDE_DIR)
  message(STATUS "The Python package is not built")
  file(REMOVE_RECURSE "${package_dir}")
  return()
endif()

file(GLOB native_sources CONFIGURE_DEPENDS native/*.cpp)
add_library(ulpgate_python MODULE ${native_sources})
set_target_properties(ulpgate_python PROPERTIES OUTPUT_NAME _native PREFIX "" SUFFIX .abi3.so UNITY_BUILD ON
  LIBRARY_OUTPUT_DIRECTORY "${package_dir}" CXX_VISIBILITY_PRESET hidden)
# With Python's stable interface, one build serves 3.10 and every later version.
target_compile_definitions(ulpgate_python PRIVATE Py_LIMITED_API=0x030A0000 PY_SSIZE_T_CLEAN)
target_include_directories(ulpgate_python SYSTEM PRIVATE ${Python_INCLUDE_DIRS} "${DLPACK_INCLUDE_DIR}")
target_include_directories(ulpgate_python PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(ulpgate_python PRIVATE ulpgate_api)

# In a wheel, the package's folder is the prefix of an ordinary installation, and pyproject.toml adds the sources.
if(SKBUILD_STATE STREQUAL editable)
  message(FATAL_ERROR "An editable installation would part the package from its program. "
    "Run scripts/build, and put build/python on PYTHONPATH.")
elseif(SKBUILD)
  install(TARGETS ulpgate_python DESTINATION .)
  return()
endif()

file(MAKE_DIRECTORY "${package_dir}/lib/ulpgate")
file(CREATE_LINK "${PROJECT_BINARY_DIR}/ulpgate" "${package_dir}/lib/ulpgate/ulpgate" SYMBOLIC)
file(GLOB entries CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/ulpgate" ulpgate/*)
list(REMOVE_ITEM entries __pycache__)
foreach(entry IN LISTS entries)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/ulpgate/${entry}" "${package_dir}/${entry}" SYMBOLIC)
endforeach()
# pytest finds its plugins in the metadata of installed packages.
set(metadata "${CMAKE_CURRENT_BINARY_DIR}/ulpgate-${PROJECT_VERSION}.dist-info")
file(WRITE "${metadata}/METADATA" "Metadata-Version: 2.1\nName: ulpgate\nVersion: ${PROJECT_VERSION}\n")
file(WRITE "${metadata}/entry_points.txt" "[pytest11]\nulpgate = ulpgate.pytest_plugin\n")
