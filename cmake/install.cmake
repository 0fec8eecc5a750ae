# ulpgate finds its backends and budgets beside itself, so all of it goes in one folder, with a link from bin/.
set(home lib/ulpgate)

function(install_link folder name original)
  if(NOT SKBUILD)  # a wheel would hold a copy in its place
    file(CREATE_LINK "${original}" "${PROJECT_BINARY_DIR}/CMakeFiles/${name}" SYMBOLIC)
    install(FILES "${PROJECT_BINARY_DIR}/CMakeFiles/${name}" DESTINATION ${folder})
  endif()
endfunction()

set_target_properties(ulpgate PROPERTIES INSTALL_RPATH "$ORIGIN/lib")
# An RPATH, unlike a RUNPATH, also serves the libraries' own needs, and no LD_LIBRARY_PATH on a cluster overrides it.
target_link_options(ulpgate PRIVATE LINKER:--disable-new-dtags)
install(TARGETS ulpgate EXPORT ulpgate DESTINATION ${home})
install_link(bin ulpgate ../${home}/ulpgate)
foreach(platform IN LISTS ulpgate_built_platforms)
  install(DIRECTORY "${PROJECT_BINARY_DIR}/backends/${platform}" DESTINATION ${home}/backends USE_SOURCE_PERMISSIONS)
  install(DIRECTORY "${PROJECT_BINARY_DIR}/selftest/${platform}" DESTINATION ${home}/selftest USE_SOURCE_PERMISSIONS
    OPTIONAL)
endforeach()
install(DIRECTORY budgets/data/ DESTINATION ${home}/budgets)
install(DIRECTORY ${backend_sources} DESTINATION ${home}/source)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/ulpgate)
install(DIRECTORY docs examples DESTINATION share/doc/ulpgate PATTERN __pycache__ EXCLUDE)
# What the docs link to.
install(DIRECTORY budgets/data DESTINATION share/doc/ulpgate/budgets)
install(FILES backends/abi/ulpgate_abi.h DESTINATION share/doc/ulpgate/backends/abi)
install(FILES api/ulpgate.h api/ulpgate_assertion.h DESTINATION share/doc/ulpgate/api)

# What find_package(ulpgate) gives.
set(package lib/cmake/ulpgate)
add_library(abi INTERFACE)
# The library may be opened by its own path or through a link in lib/, and $ORIGIN is the folder of whichever it was.
set_target_properties(ulpgate_api PROPERTIES EXPORT_NAME api INSTALL_RPATH "$ORIGIN/lib:$ORIGIN/ulpgate/lib")
target_link_options(ulpgate_api PRIVATE LINKER:--disable-new-dtags)
add_library(assertion INTERFACE)
target_link_libraries(assertion INTERFACE ulpgate_api)
if(SKBUILD)
  set(without_links NAMELINK_SKIP)
endif()
install(TARGETS abi assertion ulpgate_api EXPORT ulpgate
  LIBRARY DESTINATION ${home} ${without_links} INCLUDES DESTINATION include)
foreach(name libulpgate.so libulpgate.so.1 libulpgate_assertion.so libulpgate_assertion.so.1)
  install_link(lib ${name} ulpgate/libulpgate.so.1)
endforeach()
install(FILES backends/abi/ulpgate_abi.h api/ulpgate.h api/ulpgate_assertion.h api/ulpgate_gtest.hpp DESTINATION include)
install(EXPORT ulpgate NAMESPACE ulpgate:: FILE ulpgate-targets.cmake DESTINATION ${package})
include(CMakePackageConfigHelpers)
write_basic_package_version_file(CMakeFiles/ulpgate-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/ulpgate-config.cmake "${PROJECT_BINARY_DIR}/CMakeFiles/ulpgate-config-version.cmake"
  backends/abi/exports.map DESTINATION ${package})

# The bundle adds the libraries that a bare machine lacks.
set(compiled_in "${CLI11_CONFIG}" "${nlohmann_json_CONFIG}" "${RANDOM123_INCLUDE_DIR}/Random123/philox.h"
  "${XXHASH_INCLUDE_DIR}/xxhash.h" ${ULPGATE_LLVM_HEADER})  # a file of each library whose licence must go with a binary
if(SKBUILD)
  list(APPEND compiled_in "${DLPACK_INCLUDE_DIR}/dlpack/dlpack.h")
endif()
install(CODE "set(program \"$<TARGET_FILE:ulpgate>\")
              set(screen \"$<TARGET_FILE:screen_module>\")
              set(emulator \"$<$<TARGET_EXISTS:ulpgate_emulator>:${PROJECT_BINARY_DIR}/emulator/libulpgate_emulator.so>\")
              set(home \"${home}\")
              set(compiled_in \"${compiled_in}\")
              set(strip \"${CMAKE_STRIP}\")
              set(conda_prefix \"${ULPGATE_CONDA_PREFIX}\")" COMPONENT bundled EXCLUDE_FROM_ALL)
install(SCRIPT "${CMAKE_CURRENT_LIST_DIR}/bundle_libraries.cmake" COMPONENT bundled EXCLUDE_FROM_ALL)
if(SKBUILD)
  install(CODE "set(patchelf \"${PATCHELF_PROGRAM}\")" COMPONENT bundled EXCLUDE_FROM_ALL)
  install(SCRIPT "${CMAKE_CURRENT_LIST_DIR}/wheel_libraries.cmake" COMPONENT bundled EXCLUDE_FROM_ALL)
endif()

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME "ulpgate-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};ulpgate;ALL;/" "${PROJECT_BINARY_DIR};ulpgate;bundled;/")
include(CPack)
