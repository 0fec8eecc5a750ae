if(NOT ULPGATE_BOOST OR ULPGATE_PLATFORM STREQUAL hip)  # Boost.Math has no device code for HIP
  file(REMOVE "${ULPGATE_BACKEND_DIR}/boost.so")
  return()
endif()
find_path(boost_dir boost/math/special_functions.hpp PATHS "${ULPGATE_BOOST}" PATH_SUFFIXES include NO_DEFAULT_PATH NO_CACHE)
if(NOT boost_dir OR NOT IS_ABSOLUTE "${ULPGATE_BOOST}")
  message(FATAL_ERROR "ULPGATE_BOOST must be the absolute path of a folder with boost/math, not ${ULPGATE_BOOST}")
endif()

ulpgate_add_module(boost SOURCES special.cpp ../math_version.cpp OPTIONS "SHELL:-isystem \"${boost_dir}\"")
# These are Boost's own defaults on a GPU, where it cannot throw and has no long double. With them, the host runs
# the same algorithms. NDEBUG keeps Boost's assertions from ending the worker.
foreach(error DOMAIN POLE OVERFLOW EVALUATION ROUNDING)
  target_compile_definitions(boost_module PRIVATE BOOST_MATH_${error}_ERROR_POLICY=ignore_error)
endforeach()
target_compile_definitions(boost_module PRIVATE BOOST_MATH_PROMOTE_DOUBLE_POLICY=false NDEBUG)
