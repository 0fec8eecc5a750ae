# Backends with planted faults that only the tests use. They are never installed.
cmake_path(SET faulty_dir NORMALIZE "${ULPGATE_BACKEND_DIR}/../../faulty/${ULPGATE_PLATFORM}")
ulpgate_add_module(faulty FOLDER "${faulty_dir}/kernels" SOURCES values.cpp conduct.cpp ../math_version.cpp)
if(ULPGATE_PLATFORM STREQUAL host)
  ulpgate_add_module(faulty FOLDER "${faulty_dir}/lanes" SOURCES lanes.cpp)
  ulpgate_add_module(faulty FOLDER "${faulty_dir}/screen" SOURCES values.cpp)
  ulpgate_add_module(screen STRICT FOLDER "${faulty_dir}/screen" SOURCES screen.cpp ../../../screens/prepare.cpp
    OPTIONS ${screen_options} LIBRARIES ${screen_libraries})
  ulpgate_add_module(faulty FOLDER "${faulty_dir}/rarely" SOURCES once.cpp fused_scans.cpp)
  # Not a fault: the streaks of a GPU's screen, where they can be tested.
  ulpgate_add_module(faulty FOLDER "${faulty_dir}/streaks" SOURCES values.cpp)
  ulpgate_add_module(screen STRICT FOLDER "${faulty_dir}/streaks" SOURCES streaks.cpp ../../../screens/prepare.cpp
    OPTIONS ${screen_options} LIBRARIES ${screen_libraries})
endif()
