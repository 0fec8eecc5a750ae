# Makes pip's builds go through ccache, if it is installed.
find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE_PROGRAM}")
  # Each build has a new temporary folder, whose name ccache would hash unless it lies under its base folder.
  execute_process(COMMAND "${CCACHE_PROGRAM}" --get-config base_dir OUTPUT_VARIABLE ccache_base
    OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT ccache_base)
    list(PREPEND CMAKE_CXX_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${PROJECT_BINARY_DIR}")
  endif()
endif()
