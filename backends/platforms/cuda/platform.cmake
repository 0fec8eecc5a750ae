# The architectures are settled before CMake tries the compiler, since it would fail on a wrong one with no clear cause.
set(cuda_compiler "${CMAKE_CUDA_COMPILER}")
if(NOT cuda_compiler)
  find_program(found_compiler NAMES $ENV{CUDACXX} nvcc HINTS ENV CUDA_PATH PATH_SUFFIXES bin NO_CACHE)
  set(cuda_compiler "${found_compiler}")
endif()
execute_process(COMMAND "${cuda_compiler}" --version OUTPUT_VARIABLE cuda_compiler_version ERROR_QUIET)
function(ulpgate_compiler_knows result target)
  set(dry_run --dryrun -arch=${target} -x cu)
  if(cuda_compiler_version MATCHES "clang version")
    set(dry_run "-###" --cuda-gpu-arch=${target} -x cuda)
  endif()
  execute_process(COMMAND "${cuda_compiler}" ${dry_run} -c "${backends_dir}/platforms/module.cpp"
    OUTPUT_VARIABLE plan ERROR_VARIABLE plan)
  set(${result} ON PARENT_SCOPE)
  if(plan MATCHES "[Uu]nsupported (CUDA )?gpu architecture|not defined for option 'gpu-arch|supported by CUDA versions")
    set(${result} OFF PARENT_SCOPE)
  endif()
endfunction()
# A GPU also runs the code of a lower minor version: sm_103 that of sm_100, and sm_121 that of sm_120.
ulpgate_choose_architectures(chosen COMPILER "${cuda_compiler}" USUAL sm_90
  CURRENT sm_75 sm_80 sm_86 sm_89 sm_90 sm_100 sm_120)
list(JOIN chosen " " architecture)
# Machine code only: a driver that compiled PTX itself would be testing another compiler.
list(TRANSFORM chosen REPLACE "^sm_(.*)" "\\1-real" OUTPUT_VARIABLE CMAKE_CUDA_ARCHITECTURES)

set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
enable_language(CUDA)
unset(CMAKE_CUDA_FLAGS)  # Those of environment.cmake hide the cache's, and must reach no module.
set(CMAKE_CUDA_FLAGS_RELEASE -O3)

set(language CUDA)
set(vendor_libraries cub cub/version.cuh blas cublas_v2.h dnn cudnn.h mma mma.h)
# Hopper's own instruction, wgmma, is only in code that is built for that very GPU.
if(CMAKE_CUDA_COMPILER_TOOLKIT_VERSION VERSION_GREATER_EQUAL 12)
  list(TRANSFORM CMAKE_CUDA_ARCHITECTURES REPLACE "^90-" "90a-" OUTPUT_VARIABLE mma_architectures)
endif()
list(TRANSFORM CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES APPEND /cccl OUTPUT_VARIABLE vendor_include_dirs)
list(APPEND vendor_include_dirs ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
set(platform_sources "${backends_dir}/platforms/gpu_device.cpp")
if(CMAKE_CUDA_COMPILER_ID STREQUAL Clang)
  set(compiler "clang ${CMAKE_CUDA_COMPILER_VERSION}")
  set(platform_options -Wno-unknown-attributes)  # __grid_constant__, before clang 20
  list(APPEND strict_options -fno-gpu-flush-denormals-to-zero)
else()
  set(compiler "nvcc ${CMAKE_CUDA_COMPILER_VERSION}")
  set(platform_options --expt-relaxed-constexpr -Xcompiler=-fno-gnu-unique)
  # GCC would look up every folder on the path of every system header, and ulpgate traces each of those calls.
  list(APPEND platform_options -Xcompiler=-fno-canonical-system-headers)
  set(strict_options -fmad=false -ftz=false -prec-div=true -prec-sqrt=true)
  set(warning_options -Xcompiler=-Wall,-Wextra)
  set(werror_options -Werror=all-warnings -Xcompiler=-Werror)
  # Eigen 3.4 marks defaulted functions __device__, and Eigen 5 constructors that only the host calls.
  set(eigen_platform_options -diag-suppress=20012,20014)
  set(unseen_flags $ENV{NVCC_PREPEND_FLAGS} $ENV{NVCC_APPEND_FLAGS})
  # Code that nothing here can run is compiled only for its warnings, and optimising it is most of the time.
  if(ULPGATE_CUDA_ONLY_COMPILED AND NOT ULPGATE_MACHINE_GPUS AND CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    # Unoptimised, Eigen's recursive functions stay so, and ptxas would warn of their stack.
    list(APPEND platform_options -Ofc=max -Xptxas=-suppress-stack-size-warning)
    list(APPEND unseen_flags -Ofc=max)
  endif()
endif()

cmake_path(GET CMAKE_CUDA_COMPILER PARENT_PATH beside_compiler)
set(toolkit_roots "${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}" "${CMAKE_CUDA_COMPILER_LIBRARY_ROOT}" "${beside_compiler}/..")
find_program(ptxas ptxas HINTS ${toolkit_roots} PATH_SUFFIXES bin NO_CACHE REQUIRED)
execute_process(COMMAND "${ptxas}" --version OUTPUT_VARIABLE version_text)
string(REGEX MATCH "V([0-9.]+)" unused "${version_text}")
set(tools "ptxas=${CMAKE_MATCH_1}")
find_file(libdevice libdevice.10.bc HINTS ${toolkit_roots} PATH_SUFFIXES nvvm/libdevice NO_CACHE)
ulpgate_record_by_hash(libdevice "${libdevice}")
