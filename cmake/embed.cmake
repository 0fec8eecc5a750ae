# Gives a target the text of a file, as `extern const char* const NAME` in the namespace ulpgate::embedded.
# Several files are taken to be JSON, and become one list.
function(ulpgate_embed target name)
  foreach(path IN LISTS ARGN)
    file(READ "${path}" part)
    string(APPEND text "${separator}${part}")
    set(separator ,)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
  endforeach()
  if(ARGC GREATER 3)
    set(text "[${text}]")
  endif()
  set(source "${PROJECT_BINARY_DIR}/embedded/${name}.cpp")
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT
    "namespace ulpgate::embedded {\nextern const char* const @name@ = R\"embedded(@text@)embedded\";\n}\n")
  target_sources(${target} PRIVATE "${source}")
endfunction()
