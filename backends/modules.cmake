# How a module is built. The platform's own file sets:
#   language, compiler, architecture      what compiles the sources, and for what
#   platform_sources, platform_options, platform_definitions, platform_libraries
#   strict_options                        IEEE arithmetic, as written
#   screen_options, screen_libraries
#   eigen_platform_options
#   vendor_libraries, vendor_include_dirs each folder of kernels/ with the header that it needs; where to look
#   LIBRARY_architectures                 for one of those that is not built for the usual ones
#   warning_options, werror_options
#   tools                                 what the compiler calls on, as NAME=VERSION
#   unseen_flags                          other flags for the report, such as those from the environment
set(backends_dir "${CMAKE_CURRENT_LIST_DIR}")
set(platform_dir "${backends_dir}/platforms/${ULPGATE_PLATFORM}")
set(language CXX)
set(warning_options -Wall -Wextra -Wshadow)
set(werror_options -Werror)
set(strict_options -fno-fast-math -ffp-contract=off)
set(CMAKE_CXX_FLAGS_RELEASE -O3)

# For a file that tells no version.
function(ulpgate_record_by_hash name path)
  if(EXISTS "${path}")
    file(SHA256 "${path}" hash)
    string(SUBSTRING ${hash} 0 12 hash)
    set(tools ${tools} "${name}=sha256:${hash}" PARENT_SCOPE)
  endif()
endfunction()

include("${backends_dir}/architectures.cmake")
include("${platform_dir}/platform.cmake")
include("${backends_dir}/tested_flags.cmake")

# ulpgate_add_module(NAME [STRICT] [FOLDER DIR] SOURCES ... [OPTIONS ...] [LIBRARIES ...])
# makes NAME.so. A STRICT module is ulpgate's own code; any other is under test.
function(ulpgate_add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module STRICT FOLDER "SOURCES;OPTIONS;LIBRARIES")
  if(module_FOLDER)
    get_filename_component(folder_name "${module_FOLDER}" NAME)
    set(target ${folder_name}_${name}_module)
  else()
    set(module_FOLDER "${ULPGATE_BACKEND_DIR}")
    set(target ${name}_module)
  endif()
  if(module_STRICT)
    set(library screen)
    set(tested_flags "")
    list(APPEND module_OPTIONS ${strict_options})
    # libulpgate loads these into other programs, whose C++ runtime may be older than a portable bundle's.
    if(ULPGATE_CONDA_PREFIX)
      list(APPEND module_LIBRARIES -static-libstdc++)
    endif()
  else()
    string(REGEX REPLACE "_.*" "" library ${name})
    set(tested_flags "${ULPGATE_KERNEL_FLAGS}")
    list(APPEND module_LIBRARIES ${tested_startup})
  endif()

  string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
  string(JOIN " " flags ${CMAKE_${language}_FLAGS} ${CMAKE_${language}_FLAGS_${build_type}} ${tested_flags}
    ${unseen_flags})
  set(generated "${CMAKE_CURRENT_BINARY_DIR}/${target}")
  configure_file("${backends_dir}/platforms/build_facts.hpp.in" "${generated}/build_facts.hpp" @ONLY)

  list(APPEND module_SOURCES "${backends_dir}/platforms/module.cpp")
  if(NOT language STREQUAL CXX)  # which would add "-x c++", and hipcc would then compile no device code
    set_source_files_properties(${module_SOURCES} PROPERTIES LANGUAGE ${language})
  endif()
  add_library(${target} MODULE ${module_SOURCES})
  if(only AND NOT (library IN_LIST only OR library STREQUAL probe OR ("found" IN_LIST only AND NOT module_STRICT)))
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name} PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${module_FOLDER}"
    ${language}_VISIBILITY_PRESET hidden BUILD_RPATH "$ORIGIN/../../lib")
  target_include_directories(${target} PRIVATE "${backends_dir}/.." "${platform_dir}" "${generated}")
  target_compile_options(${target} PRIVATE ${platform_options} ${platform_definitions}
    ${warning_options} ${module_OPTIONS}
    "$<$<BOOL:${ULPGATE_WERROR}>:${werror_options}>")
  # Two modules must never share an inline function or its statics.
  target_link_options(${target} PRIVATE "LINKER:--version-script=${backends_dir}/abi/exports.map" LINKER:-z,defs)
  # With an RPATH, unlike a RUNPATH, no library on LD_LIBRARY_PATH takes the place of one that was linked.
  if(sleef IN_LIST module_LIBRARIES)
    cmake_path(GET SLEEF_LIBRARY PARENT_PATH sleef_dir)
    set_property(TARGET ${target} APPEND PROPERTY BUILD_RPATH "${sleef_dir}")
    target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
  elseif(NOT module_STRICT AND tested_link_words)
    target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
  endif()
  if(NOT module_STRICT)
    ulpgate_apply_tested_flags(${target})
  endif()
  target_link_libraries(${target} PRIVATE ${platform_libraries} ${module_LIBRARIES})
endfunction()
