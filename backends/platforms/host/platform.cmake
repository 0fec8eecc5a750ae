set(platform_sources "${platform_dir}/device.cpp")
set(architecture "${CMAKE_SYSTEM_PROCESSOR}")
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set(compiler "g++ ${CMAKE_CXX_COMPILER_VERSION}")
  set(platform_options -fno-gnu-unique)
else()
  string(TOLOWER "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}" compiler)
endif()

if(ULPGATE_HOST_ARCHITECTURES)
  string(STRIP "-march=${ULPGATE_HOST_ARCHITECTURES} ${ULPGATE_KERNEL_FLAGS}" ULPGATE_KERNEL_FLAGS)
endif()

# With -ffast-math a program starts by turning on flush-to-zero. GCC 13 and clang 19 leave that code out of a shared
# library, whose kernels would then pass where the program's fail. So the modules get what a program would.
separate_arguments(program_flags UNIX_COMMAND "${ULPGATE_KERNEL_FLAGS}")
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" ${program_flags} "-###" -x c++ /dev/null ERROR_VARIABLE program_link)
string(REGEX MATCH "[^ \"]*crtfastmath\\.o" tested_startup "${program_link}")

if(NOT only OR "screen" IN_LIST only)
  find_library(SLEEF_LIBRARY sleef REQUIRED)
  find_path(SLEEF_INCLUDE_DIR sleef.h REQUIRED)
  add_library(sleef UNKNOWN IMPORTED)
  set_target_properties(sleef PROPERTIES
    IMPORTED_LOCATION "${SLEEF_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${SLEEF_INCLUDE_DIR}")
  set(screen_libraries sleef)
endif()
# Neither changes a value; both let the compiler vectorise.
list(APPEND strict_options -fno-trapping-math -fno-math-errno)

# At -O2, GCC 12.2 can drop the other operand from a comparison with a tested bit, such as a sign. It does so only
# with the bt instruction. The harness takes this flag too.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12" AND architecture STREQUAL x86_64)
  set(ULPGATE_COMPILER_WORKAROUNDS -mtune-ctrl=^use_bt CACHE INTERNAL "")
  list(APPEND strict_options ${ULPGATE_COMPILER_WORKAROUNDS})
endif()

option(ULPGATE_HOST_AVX2 "Vectorise the host's screen with AVX2 on x86-64" ON)
if(ULPGATE_HOST_AVX2 AND architecture STREQUAL x86_64)
  set(screen_options -mavx2 -mfma -mf16c)
endif()
