# Configure with CMAKE_CXX_COMPILER=hipcc: CMake's own HIP language does not find Debian's ROCm.
function(ulpgate_compiler_knows result target)
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" --offload-arch=${target} "-###" -c "${backends_dir}/platforms/module.cpp"
    OUTPUT_VARIABLE plan ERROR_VARIABLE plan)
  set(${result} ON PARENT_SCOPE)
  if(plan MATCHES "invalid target ID|unsupported HIP gpu architecture|cannot find ROCm device library for gfx")
    set(${result} OFF PARENT_SCOPE)
  endif()
endfunction()
ulpgate_choose_architectures(chosen COMPILER "${CMAKE_CXX_COMPILER}" USUAL gfx90a gfx1030 EMULATED gfx90a gfx942
  CURRENT gfx908 gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1101 gfx1102 gfx1151 gfx1200 gfx1201)
list(JOIN chosen " " architecture)
list(TRANSFORM chosen PREPEND --offload-arch= OUTPUT_VARIABLE targets)

execute_process(COMMAND "${CMAKE_CXX_COMPILER}" ${targets} --version OUTPUT_VARIABLE version_text ERROR_QUIET)
string(REGEX MATCH "HIP version: ([0-9.]+)" unused "${version_text}")
set(compiler "hipcc ${CMAKE_MATCH_1} (clang ${CMAKE_CXX_COMPILER_VERSION})")
set(platform_sources "${backends_dir}/platforms/gpu_device.cpp")
cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH beside_compiler)
set(vendor_libraries rocprim rocprim/rocprim_version.hpp)
# The compiler's own come first: another ROCm's rocPRIM would not fit its HIP.
set(vendor_include_dirs "${beside_compiler}/../include" "${beside_compiler}/../usr/include")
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
set(platform_definitions "-DULPGATE_OCML_RELEASE=\"${ocml_release}\"")
