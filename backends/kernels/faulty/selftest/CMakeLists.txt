# The kernels of `ulpgate selftest`, in a folder beside the backends. They are STRICT, since a twin must be sound
# whatever flags are under test.
cmake_path(SET selftest_dir NORMALIZE "${ULPGATE_BACKEND_DIR}/../../selftest/${ULPGATE_PLATFORM}")
ulpgate_add_module(faulty STRICT FOLDER "${selftest_dir}" SOURCES elementwise.cpp special.cpp packets.cpp tensors.cpp
  OPTIONS ${screen_options})

# The same kernels again, with a screen that is wrong.
ulpgate_add_module(screen STRICT FOLDER "${selftest_dir}/wrong_screen" SOURCES screen.cpp ../../../../screens/prepare.cpp
  OPTIONS ${screen_options} LIBRARIES ${screen_libraries})
set_target_properties(wrong_screen_screen_module PROPERTIES BUILD_RPATH "$ORIGIN/../../../lib")
add_custom_command(OUTPUT "${selftest_dir}/wrong_screen/faulty.so" DEPENDS ${ULPGATE_PLATFORM}_faulty_module
  COMMAND "${CMAKE_COMMAND}" -E copy "${selftest_dir}/faulty.so" "${selftest_dir}/wrong_screen/faulty.so" VERBATIM)
add_custom_target(selftest_modules ALL DEPENDS "${selftest_dir}/wrong_screen/faulty.so" wrong_screen_screen_module)
