add_executable(ulpgate_benchmark main.cpp checks.cpp gpu_baselines.cpp judge.cpp plain_loop.cpp toolchains.cpp)
ulpgate_embed(ulpgate_benchmark gpu_baselines baselines.cu)
target_link_libraries(ulpgate_benchmark PRIVATE ulpgate_core)
target_compile_options(ulpgate_benchmark PRIVATE -O3)
set_target_properties(ulpgate_benchmark PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" INSTALL_RPATH "$ORIGIN/lib")
target_link_options(ulpgate_benchmark PRIVATE LINKER:--disable-new-dtags)
install(TARGETS ulpgate_benchmark DESTINATION lib/ulpgate)
