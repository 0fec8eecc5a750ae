# A check's build is a single nvcc step, and CMake would take longer over trying the compilers than that step takes.
# Other builds need the host compiler's search paths, to find the vendor's libraries.
if(NOT ULPGATE_CHECK_SOURCE)
  return()
endif()
set(project_languages NONE)
# This skips CMake's trial program, which also starts the GPU's driver. If nvcc does not work, the build says so.
set(CMAKE_CUDA_ABI_COMPILED ON)

# CMake still compiles a few lines to identify nvcc, and nearly all of that time goes on the headers that nvcc adds to
# every source. These flags leave them out. If a compiler fails with them, CMake tries again without.
if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.25 AND "$ENV{CUDAFLAGS}" STREQUAL "")
  set(CMAKE_CUDA_FLAGS "-Xcompiler=-D__CUDA_RUNTIME_H__,-D__COMMON_FUNCTIONS_H__ -include stddef.h")
endif()
