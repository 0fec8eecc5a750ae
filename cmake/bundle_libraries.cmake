# Runs while the bundle is packed: copies the shared libraries that `program` and `screen` need, with their licences.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${program}" MODULES "${screen}" RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+))\\.so")
foreach(library IN LISTS libraries)
  file(INSTALL "${library}" DESTINATION "${CMAKE_INSTALL_PREFIX}/${home}/lib" FOLLOW_SYMLINK_CHAIN)
  get_filename_component(name "${library}" NAME_WE)
  file(GLOB licences "/usr/share/doc/${name}[0-9]*/copyright")
  if(licences)
    list(GET licences 0 licence)
    file(REAL_PATH "${licence}" licence)
    file(INSTALL "${licence}" DESTINATION "${CMAKE_INSTALL_PREFIX}/share/doc/ulpgate/licences/${name}")
  endif()
endforeach()
