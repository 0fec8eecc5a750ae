set(made "${CMAKE_CURRENT_BINARY_DIR}/made")
file(GLOB_RECURSE eigen_headers "${eigen_dir}/Eigen/src/Core/*.h")

# The flags are read from Eigen's source, so that the coverage case sees one that is new.
set(trait_headers ${eigen_headers})
list(FILTER trait_headers INCLUDE REGEX "PacketMath[A-Za-z0-9]*\\.h$")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${trait_headers})
set(flags "")
foreach(header IN LISTS trait_headers)
  file(STRINGS "${header}" lines REGEX "Has[A-Z][A-Za-z0-9]* *=")
  string(REGEX MATCHALL "Has[A-Z][A-Za-z0-9]*" found "${lines}")
  list(APPEND flags ${found})
endforeach()
list(REMOVE_DUPLICATES flags)
list(SORT flags)
list(JOIN flags ") X(" flags)
file(CONFIGURE OUTPUT "${made}/packet_flags.hpp" CONTENT "#define ULPGATE_PACKET_FLAGS(X) X(${flags})\n")

if(NOT language STREQUAL CUDA)
  set(quiet_options -Wno-ignored-attributes)  # of a SIMD type that is a template argument
endif()
if(ULPGATE_PLATFORM STREQUAL host)
  # Eigen 3.4's comparisons make a bool of the byte 255. The cases report that, so a sanitizer need not end them.
  list(APPEND quiet_options -fno-sanitize=bool)
endif()
ulpgate_add_module(eigen_packet SOURCES kernels.cpp ../version.cpp ../../math_version.cpp "${made}/packet_lacking.hpp"
  OPTIONS ${eigen_options} ${quiet_options} "-I${made}")
set_source_files_properties("${made}/packet_lacking.hpp" PROPERTIES HEADER_FILE_ONLY ON)

# The trial is the front end of the device pass alone, for one architecture.
if(language STREQUAL CUDA)
  string(REGEX MATCH "[0-9]+[a-z]?" first "${architecture}")
  set(trial_options -x cu -ptx -o "${made}/trial/unused.ptx" -arch=sm_${first} ${platform_options}
    -Xcudafe=--error_limit=100000)
  if(CMAKE_CUDA_HOST_COMPILER)
    list(APPEND trial_options "-ccbin=${CMAKE_CUDA_HOST_COMPILER}")
  endif()
else()
  set(trial_options -fsyntax-only -ftemplate-backtrace-limit=0)
  if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
    list(APPEND trial_options -ferror-limit=0 -fno-caret-diagnostics -fno-spell-checking)
  else()
    list(APPEND trial_options -fno-diagnostics-show-caret)
  endif()
  if(ULPGATE_PLATFORM STREQUAL hip)
    list(GET platform_options 0 first)
    set(trial_launcher "${CMAKE_COMMAND}" -E env HIP_PLATFORM=amd)
    list(APPEND trial_options -c --cuda-device-only ${first})
  endif()
endif()
separate_arguments(given_flags UNIX_COMMAND "${CMAKE_${language}_FLAGS}")
list(APPEND given_flags ${tested_compile_words})
set(facts_dir "${CMAKE_CURRENT_BINARY_DIR}/eigen_packet_module")
file(GLOB own_headers *.hpp ../eigen.hpp)
add_custom_command(OUTPUT "${made}/packet_lacking.hpp"
  COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${made}/packet_lacking.hpp" -P "${CMAKE_CURRENT_SOURCE_DIR}/trial.cmake" --
    ${trial_launcher} "${CMAKE_${language}_COMPILER}" -std=c++17 -w -DULPGATE_TRIAL ${trial_options} ${screen_options}
    ${platform_definitions} ${eigen_platform_options} ${given_flags}
    -isystem "${eigen_dir}" "-I${made}/trial" "-I${made}" "-I${facts_dir}"
    "-I${platform_dir}" "-I${backends_dir}/.." "${CMAKE_CURRENT_SOURCE_DIR}/kernels.cpp"
  DEPENDS trial.cmake kernels.cpp ${own_headers} ${eigen_headers} "${facts_dir}/build_facts.hpp"
  COMMENT "Finding the packet primitives that this Eigen lacks" VERBATIM)
