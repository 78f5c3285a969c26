# What every target of this project compiles with. Consumers do not inherit it.
add_library(rollcast_settings INTERFACE)
target_include_directories(rollcast_settings INTERFACE ${PROJECT_SOURCE_DIR}/include)

# Reading these takes a third of a typical file's time to compile.
set(ROLLCAST_PRECOMPILED_HEADERS
  <algorithm> <array> <cmath> <filesystem> <functional> <map> <memory> <numeric> <optional> <span>
  <string> <variant> <vector>)

# A fused multiply-add rounds once, so letting compilers choose would break "same bits".
set(ROLLCAST_SAME_BITS_OPTIONS
  -DROLLCAST_NO_CONTRACTION
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false$<SEMICOLON>-Xcompiler=-ffp-contract=off>"
  # nvcc only warns when device code calls a host function, and then drops the kernel's work.
  "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=cross-execution-space-call$<SEMICOLON>--diag-error=20011,20013,20014,20015>")

target_compile_options(rollcast_settings INTERFACE
  ${ROLLCAST_SAME_BITS_OPTIONS}
  # A project that fetches this one often names no build type.
  "$<$<CONFIG:>:-O3;-DNDEBUG>"
  "$<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno>"
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion>"
  "$<$<COMPILE_LANGUAGE:CXX>:-Wno-sign-conversion;-Wno-missing-field-initializers>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${ROLLCAST_WERROR}>>:-Werror>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>")
