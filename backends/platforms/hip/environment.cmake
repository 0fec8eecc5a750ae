# Left to itself, hipcc hands its work to nvcc on any machine that has one.
set(ENV{HIP_PLATFORM} amd)
# CMake tries the compiler with no architecture. hipcc would then take this machine's, which it may not know.
set(ENV{HCC_AMDGPU_TARGET} gfx90a)
list(PREPEND CMAKE_CXX_COMPILER_LAUNCHER "${CMAKE_COMMAND}" -E env HIP_PLATFORM=amd)
list(PREPEND CMAKE_CXX_LINKER_LAUNCHER "${CMAKE_COMMAND}" -E env HIP_PLATFORM=amd)
