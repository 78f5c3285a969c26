# Makes rollcast::<name> of a C library that ships no CMake package, if the system has it.
# It is installed, since users of the static library link these too.
function(rollcast_find_library name)
  find_library(ROLLCAST_${name}_LIBRARY ${name})
  if(ROLLCAST_${name}_LIBRARY AND NOT TARGET rollcast::${name})
    add_library(rollcast::${name} UNKNOWN IMPORTED)
    set_target_properties(rollcast::${name} PROPERTIES IMPORTED_LOCATION ${ROLLCAST_${name}_LIBRARY})
  endif()
endfunction()
