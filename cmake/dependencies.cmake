# Everything is looked for before anything is refused, so that one message names all that is missing.
function(note_if_missing debian_package)
  foreach(variable IN LISTS ARGN)
    if(NOT ${variable})
      set(missing_packages ${missing_packages} ${debian_package} PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

# A conda environment that is only on PATH may have its own fmt or oneTBB. With them would come its MPFR's headers and
# its GMP, under the system's Arb.
macro(find_cmake_package debian_package name version)
  find_package(${name} ${version} QUIET CONFIG NO_SYSTEM_ENVIRONMENT_PATH)
  note_if_missing(${debian_package} ${name}_FOUND)
endmacro()

macro(find_c_library debian_package prefix header name)
  find_path(${prefix}_INCLUDE_DIR ${header})
  find_library(${prefix}_LIBRARY ${name})
  note_if_missing(${debian_package} ${prefix}_INCLUDE_DIR ${prefix}_LIBRARY)
endmacro()

find_package(Threads REQUIRED)
find_package(PkgConfig)
note_if_missing(pkg-config PKG_CONFIG_FOUND)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(MPFR IMPORTED_TARGET mpfr>=4.1)
endif()
note_if_missing(libmpfr-dev MPFR_FOUND)
find_cmake_package(libboost-dev Boost 1.74)
find_cmake_package(libcli11-dev CLI11 2.1)
find_cmake_package(libfmt-dev fmt 8)
find_cmake_package(nlohmann-json3-dev nlohmann_json 3.10)
find_cmake_package(libtbb-dev TBB 2021)
find_c_library(libmpc-dev MPC mpc.h mpc)
find_c_library(libcsv-dev CSV csv.h csv)
find_c_library(libminizip-dev MINIZIP minizip/unzip.h minizip)
find_c_library(zlib1g-dev ZLIB zlib.h z)  # minizip needs it, and conda's linker does not look for it unasked
find_c_library(libsleef-dev SLEEF sleef.h sleef)
find_c_library(libflint-dev FLINT flint/fmpq.h flint)
# Arb is part of FLINT from version 3.
find_path(ARB_INCLUDE_DIR arb_hypgeom.h PATH_SUFFIXES flint)
find_library(ARB_LIBRARY NAMES flint-arb flint NAMES_PER_DIR)
if(NOT ARB_INCLUDE_DIR)
  set(arb_advice "\nWith a FLINT older than 3, as in Debian 12 and Ubuntu 22.04, add libflint-arb-dev.")
  note_if_missing(libflint-dev ARB_INCLUDE_DIR)
  # Or FLINT's own library would stay in the cache as Arb's.
  unset(ARB_LIBRARY CACHE)
endif()
find_library(GMP_LIBRARY gmp)
note_if_missing(libgmp-dev GMP_LIBRARY)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h)
note_if_missing(librandom123-dev RANDOM123_INCLUDE_DIR)
find_path(XXHASH_INCLUDE_DIR xxhash.h)
note_if_missing(libxxhash-dev XXHASH_INCLUDE_DIR)

if(ULPGATE_PYTHON_PACKAGE)
  find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
  find_path(DLPACK_INCLUDE_DIR dlpack/dlpack.h)
  if(NOT ULPGATE_PYTHON_PACKAGE STREQUAL AUTO)
    note_if_missing(python3-dev Python_FOUND)
    note_if_missing(libdlpack-dev DLPACK_INCLUDE_DIR)
  endif()
endif()
if(SKBUILD)
  find_program(PATCHELF_PROGRAM patchelf)
  note_if_missing(patchelf PATCHELF_PROGRAM)
endif()

if(missing_packages)
  list(REMOVE_DUPLICATES missing_packages)
  list(JOIN missing_packages " " missing_packages)
  message(FATAL_ERROR "Some of what ulpgate is built with is missing, or too old. On Debian or Ubuntu, run\n"
    "  sudo apt-get install ${missing_packages}${arb_advice}\n"
    "Elsewhere, install the same under your system's names. If they are in a folder of their own, name it in "
    "CMAKE_PREFIX_PATH.")
endif()

add_library(ulpgate_dependencies INTERFACE)
target_include_directories(ulpgate_dependencies SYSTEM INTERFACE
  "${MPC_INCLUDE_DIR}" "${CSV_INCLUDE_DIR}" "${RANDOM123_INCLUDE_DIR}" "${XXHASH_INCLUDE_DIR}")
target_include_directories(ulpgate_dependencies SYSTEM INTERFACE "${ARB_INCLUDE_DIR}" "${FLINT_INCLUDE_DIR}")
target_link_libraries(ulpgate_dependencies INTERFACE "${ARB_LIBRARY}" "${FLINT_LIBRARY}" "${GMP_LIBRARY}")
target_include_directories(ulpgate_dependencies SYSTEM INTERFACE "${MINIZIP_INCLUDE_DIR}" "${ZLIB_INCLUDE_DIR}")
target_link_libraries(ulpgate_dependencies INTERFACE "${MINIZIP_LIBRARY}" "${ZLIB_LIBRARY}")
target_compile_definitions(ulpgate_dependencies INTERFACE XXH_INLINE_ALL)
target_link_libraries(ulpgate_dependencies INTERFACE
  "${MPC_LIBRARY}" "${CSV_LIBRARY}" PkgConfig::MPFR Boost::headers fmt::fmt nlohmann_json::nlohmann_json TBB::tbb
  Threads::Threads ${CMAKE_DL_LIBS})
