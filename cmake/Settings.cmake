# What every target of this project compiles with. Consumers do not inherit it.
add_library(rollcast_settings INTERFACE)
target_compile_features(rollcast_settings INTERFACE cxx_std_20)
target_include_directories(rollcast_settings INTERFACE ${PROJECT_SOURCE_DIR}/include)

# A fused multiply-add rounds once, so letting compilers choose would break "same bits".
target_compile_options(rollcast_settings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno>"
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion>"
  "$<$<COMPILE_LANGUAGE:CXX>:-Wno-sign-conversion;-Wno-missing-field-initializers>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${ROLLCAST_WERROR}>>:-Werror>"
  # nvcc only warns when device code calls a host function, and then drops the kernel's work.
  "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20;--fmad=false;-Werror=all-warnings>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-ffp-contract=off>")
