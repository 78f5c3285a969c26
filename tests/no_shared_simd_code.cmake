# Fails if OBJECT, built for the instruction set ISA, defines a function that other objects may
# define too. The linker could pick this copy, which would crash on other processors.
execute_process(COMMAND ${NM} --defined-only --extern-only --demangle ${OBJECT}
                OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
if(NOT symbols MATCHES "cpu::${ISA}::kLoops")
  message(FATAL_ERROR "${OBJECT} does not hold the loops of ${ISA}")
endif()
string(REGEX MATCHALL " [TW] [^\n]*" functions "${symbols}")
list(FILTER functions EXCLUDE REGEX "(cpu|exact)::${ISA}::|__clang_call_terminate")
if(functions)
  message(FATAL_ERROR "shared functions were built for ${ISA}: ${functions}")
endif()
