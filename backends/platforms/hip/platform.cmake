# Configure with CMAKE_CXX_COMPILER=hipcc: CMake's own HIP language does not find Debian's ROCm.
set(ULPGATE_HIP_ARCHITECTURES "gfx90a;gfx1030" CACHE STRING "AMD GPUs to build for")
list(JOIN ULPGATE_HIP_ARCHITECTURES " " architecture)
list(TRANSFORM ULPGATE_HIP_ARCHITECTURES PREPEND --offload-arch= OUTPUT_VARIABLE targets)

execute_process(COMMAND "${CMAKE_CXX_COMPILER}" ${targets} --version OUTPUT_VARIABLE version_text ERROR_QUIET)
string(REGEX MATCH "HIP version: ([0-9.]+)" unused "${version_text}")
set(compiler "hipcc ${CMAKE_MATCH_1} (clang ${CMAKE_CXX_COMPILER_VERSION})")
set(platform_sources "${backends_dir}/platforms/gpu_device.cpp")
set(platform_options ${targets})
set(platform_libraries ${targets})
list(APPEND strict_options -fno-gpu-flush-denormals-to-zero)
set(unseen_flags $ENV{HIPCC_COMPILE_FLAGS_APPEND})

# The math library is bitcode, of which only the driver knows the place. The flags under test may name another.
separate_arguments(plan_flags UNIX_COMMAND "${CMAKE_CXX_FLAGS} ${ULPGATE_KERNEL_FLAGS}")
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" ${targets} ${plan_flags} "-###" -c "${platform_sources}"
  ERROR_VARIABLE plan OUTPUT_QUIET)
string(REGEX MATCH "[^\"]*/ocml\\.bc" ocml "${plan}")
ulpgate_record_by_hash(ocml "${ocml}")
include("${platform_dir}/ocml_release.cmake")
ulpgate_ocml_release(ocml_release "${ocml}")
list(APPEND platform_options "-DULPGATE_OCML_RELEASE=\"${ocml_release}\"")
