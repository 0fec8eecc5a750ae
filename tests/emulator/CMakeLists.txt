file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(ulpgate_emulator_tests ${sources})
ulpgate_unity_by_folder(ulpgate_emulator_tests)
target_compile_options(ulpgate_emulator_tests PRIVATE -O1)
target_compile_definitions(ulpgate_emulator_tests PRIVATE
  ULPGATE_LLVM_PROGRAMS="${ULPGATE_LLVM_PROGRAMS}" ULPGATE_ROWS="${CMAKE_CURRENT_SOURCE_DIR}/rows")
target_link_libraries(ulpgate_emulator_tests PRIVATE ulpgate_emulator_core PkgConfig::MPFR GTest::gtest_main)
gtest_discover_tests(ulpgate_emulator_tests DISCOVERY_MODE PRE_TEST)
