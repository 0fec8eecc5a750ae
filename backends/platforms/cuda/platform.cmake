set(ULPGATE_CUDA_ARCHITECTURES 90 CACHE STRING "Compute capabilities to build for, such as 80;90")
# Machine code only: a driver that compiled PTX itself would be testing another compiler.
list(TRANSFORM ULPGATE_CUDA_ARCHITECTURES APPEND -real OUTPUT_VARIABLE CMAKE_CUDA_ARCHITECTURES)
list(TRANSFORM ULPGATE_CUDA_ARCHITECTURES PREPEND sm_ OUTPUT_VARIABLE architecture)
list(JOIN architecture " " architecture)

set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
enable_language(CUDA)
set(CMAKE_CUDA_FLAGS_RELEASE -O3)

set(language CUDA)
set(compiler "nvcc ${CMAKE_CUDA_COMPILER_VERSION}")
set(platform_sources "${backends_dir}/platforms/gpu_device.cpp")
set(platform_options --expt-relaxed-constexpr -Xcompiler=-fno-gnu-unique)
set(strict_options -fmad=false -ftz=false -prec-div=true -prec-sqrt=true)
set(warning_options -Xcompiler=-Wall,-Wextra)
set(werror_options -Werror=all-warnings -Xcompiler=-Werror)
# Eigen 3.4 marks defaulted functions __device__, and Eigen 5 constructors that only the host calls.
set(eigen_platform_options -diag-suppress=20012,20014)
