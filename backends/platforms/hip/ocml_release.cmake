# The ROCm release of the device libraries, which may be another than HIP's. Their bitcode does not state it, so it is
# taken from whatever installed the file `ocml`. It is empty where nothing says: a guess would admit the wrong failures.
function(ulpgate_ocml_release result ocml)
  set(${result} "" PARENT_SCOPE)
  if(NOT EXISTS "${ocml}")
    return()
  endif()
  file(REAL_PATH "${ocml}" ocml)

  set(stated "")
  cmake_path(GET ocml PARENT_PATH folder)
  while(NOT stated AND NOT folder STREQUAL /)
    file(GLOB conda_record RELATIVE "${folder}/conda-meta" "${folder}/conda-meta/rocm-device-libs-*.json")
    if(conda_record)
      string(REPLACE rocm-device-libs- "" stated "${conda_record}")
    elseif(EXISTS "${folder}/.info/version")  # AMD's installations, and those of scripts/install-rocm
      file(STRINGS "${folder}/.info/version" stated LIMIT_COUNT 1)
    endif()
    cmake_path(GET folder PARENT_PATH folder)
  endwhile()

  if(NOT stated)
    execute_process(COMMAND dpkg-query --search "${ocml}" OUTPUT_VARIABLE owner ERROR_QUIET)
    if(owner MATCHES "^(rocm-device-libs[^ ]*): ")
      execute_process(COMMAND dpkg-query --show "--showformat=\${Version}" ${CMAKE_MATCH_1} OUTPUT_VARIABLE stated)
    endif()
  endif()
  # AMD's own packages all have versions like 1.0.0.60403, which this leaves out.
  if(stated MATCHES "^([0-9]+:)?([0-9]+\\.[0-9]+(\\.[0-9]+)?)($|[^.0-9])")
    set(${result} "${CMAKE_MATCH_2}" PARENT_SCOPE)
  endif()
endfunction()
