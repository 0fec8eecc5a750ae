# The emulator of AMD's GPUs. It is built where HIP's backend is, if LLVM's headers and static libraries are there.
set(ULPGATE_EMULATOR AUTO CACHE STRING "Build the emulator: ON, OFF, or AUTO for where HIP's backend and LLVM are")

# LLVM 17 is the first whose library has all that is used here, and knows gfx942.
set(names llvm-config)
foreach(version RANGE 17 30)
  list(PREPEND names llvm-config-${version})
endforeach()
foreach(name IN LISTS names)
  unset(program)
  find_program(program ${name} HINTS ENV ROCM_PATH PATHS /opt/rocm PATH_SUFFIXES llvm/bin NO_CACHE)
  if(program AND NOT ULPGATE_LLVM_CONFIG)
    execute_process(COMMAND "${program}" --version OUTPUT_VARIABLE version)
    execute_process(COMMAND "${program}" --includedir OUTPUT_VARIABLE headers OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(version VERSION_GREATER_EQUAL 17 AND EXISTS "${headers}/llvm-c/Disassembler.h")
      set(ULPGATE_LLVM_CONFIG "${program}" CACHE FILEPATH "llvm-config, of the LLVM that the emulator is built with")
    endif()
  endif()
endforeach()

if(NOT ULPGATE_EMULATOR OR (ULPGATE_EMULATOR STREQUAL AUTO AND NOT (ULPGATE_LLVM_CONFIG AND hip IN_LIST ulpgate_built_platforms)))
  message(STATUS "The emulator is not built")
  # Or an earlier build's would go stale, and still be used.
  file(REMOVE "${CMAKE_CURRENT_BINARY_DIR}/libulpgate_emulator.so")
  return()
elseif(NOT ULPGATE_LLVM_CONFIG)
  message(FATAL_ERROR "ULPGATE_EMULATOR is ON, but the headers of LLVM 17 or later were not found; see ULPGATE_LLVM_CONFIG")
endif()

function(ask_llvm variable)
  execute_process(COMMAND "${ULPGATE_LLVM_CONFIG}" ${ARGN} OUTPUT_VARIABLE answer COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(answer UNIX_COMMAND "${answer}")
  set(${variable} "${answer}" PARENT_SCOPE)
endfunction()
ask_llvm(llvm_headers --includedir)
ask_llvm(llvm_programs --bindir)
# Linked statically, the disassembler adds a few megabytes. The shared library has over a hundred.
ask_llvm(llvm_libraries --link-static --libfiles amdgpudisassembler amdgpudesc amdgpuinfo mcdisassembler object)
find_library(ZLIB_LIBRARY z REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)
find_library(TINFO_LIBRARY tinfo REQUIRED)
set(ULPGATE_LLVM_HEADER "${llvm_headers}/llvm-c/Disassembler.h" PARENT_SCOPE)  # by which a bundle finds the licence
set(ULPGATE_LLVM_PROGRAMS "${llvm_programs}" PARENT_SCOPE)

file(GLOB sources CONFIGURE_DEPENDS *.cpp instructions/*.cpp)
add_library(ulpgate_emulator_core STATIC ${sources})
ulpgate_unity_by_folder(ulpgate_emulator_core)
set_target_properties(ulpgate_emulator_core PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_include_directories(ulpgate_emulator_core PUBLIC "${PROJECT_SOURCE_DIR}")
target_include_directories(ulpgate_emulator_core SYSTEM PRIVATE ${llvm_headers})
# The loops over a wave's lanes must be vectorised, so GCC may not give them branches or calls. A register
# is read as numbers of several types.
target_compile_options(ulpgate_emulator_core PUBLIC -fno-strict-aliasing PRIVATE -O3 -fno-trapping-math -fno-math-errno
  "$<$<CXX_COMPILER_ID:GNU>:-fno-tree-loop-distribute-patterns;-fno-thread-jumps;-fno-split-paths>")
if(ULPGATE_HOST_AVX2 AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(ulpgate_emulator_core PUBLIC -mavx2 -mfma -mbmi -mbmi2 -mlzcnt)
endif()
target_link_libraries(ulpgate_emulator_core PUBLIC fmt::fmt TBB::tbb
  PRIVATE nlohmann_json::nlohmann_json ${llvm_libraries} "${ZLIB_LIBRARY}" "${ZSTD_LIBRARY}" "${TINFO_LIBRARY}" ${CMAKE_DL_LIBS})

file(GLOB sources CONFIGURE_DEPENDS runtime/*.cpp)
add_library(ulpgate_emulator MODULE ${sources})
ulpgate_unity_by_folder(ulpgate_emulator)
set_target_properties(ulpgate_emulator PROPERTIES CXX_VISIBILITY_PRESET hidden INSTALL_RPATH "$ORIGIN/../lib")
target_link_libraries(ulpgate_emulator PRIVATE ulpgate_emulator_core)
target_link_options(ulpgate_emulator PRIVATE LINKER:--gc-sections,--as-needed,--disable-new-dtags LINKER:-z,defs
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/runtime/exports.map")
install(TARGETS ulpgate_emulator DESTINATION lib/ulpgate/emulator)

# Empty libraries with the names of HIP's.
set(hip_major_versions 5 6 7 8)
list(JOIN hip_major_versions , with_commas)
target_compile_definitions(ulpgate_emulator PRIVATE "ULPGATE_HIP_MAJOR_VERSIONS=${with_commas}")
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
foreach(version IN LISTS hip_major_versions)
  add_library(empty_hip_${version} SHARED "${CMAKE_CURRENT_BINARY_DIR}/empty.cpp")
  set_target_properties(empty_hip_${version} PROPERTIES OUTPUT_NAME amdhip64 SUFFIX .so.${version})
  add_dependencies(ulpgate_emulator empty_hip_${version})
  install(TARGETS empty_hip_${version} DESTINATION lib/ulpgate/emulator)
endforeach()
