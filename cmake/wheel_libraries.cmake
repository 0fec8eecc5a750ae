# Runs after bundle_libraries.cmake while a wheel is packed: gives the bundled libraries names of their own.
#
# A process has one library of each soname, whichever came first. So a PyTorch that is imported later would compute
# with our libsleef.so.3, and one that was imported earlier would give the screen its own.
cmake_policy(VERSION 3.22)
set(root "${CMAKE_INSTALL_PREFIX}")

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(GLOB bundled "${root}/${home}/lib/*")
file(GLOB_RECURSE modules "${root}/${home}/backends/*.so" "${root}/${home}/selftest/*.so")
file(GLOB others "${root}/${home}/ulpgate" "${root}/${home}/libulpgate.so.1" "${root}/${home}/emulator/*.so")
# strip may break a file that patchelf has changed, so it comes first.
run("${strip}" --strip-unneeded ${bundled} ${modules})

foreach(library IN LISTS bundled)
  cmake_path(GET library FILENAME soname)
  string(REPLACE .so -ulpgate.so own_name "${soname}")
  set(renamed "${root}/${home}/lib/${own_name}")
  file(RENAME "${library}" "${renamed}")
  run("${patchelf}" --set-soname "${own_name}" "${renamed}")
  # One that came from outside the system's folders may name its own.
  run("${patchelf}" --force-rpath --set-rpath "$ORIGIN" "${renamed}")
  list(APPEND replacements --replace-needed "${soname}" "${own_name}")
  list(APPEND others "${renamed}")
endforeach()
foreach(each IN LISTS modules others)
  run("${patchelf}" ${replacements} "${each}")
endforeach()

# A conda compiler adds its environment's folder to all that it links. With an RPATH, unlike a RUNPATH, the
# interpreter's own is searched too, where conda has the C++ runtime that its frameworks need.
run("${patchelf}" --force-rpath --set-rpath "$ORIGIN/${home}" "${root}/_native.abi3.so")
file(GLOB emulator_files "${root}/${home}/emulator/*")
foreach(each IN LISTS emulator_files)
  run("${patchelf}" --force-rpath --set-rpath "$ORIGIN/../lib" "${each}")
endforeach()
