# A toolchain file for a Debian without GCC 16: its own Clang 22, with LLVM's standard library.
set(CMAKE_CXX_COMPILER clang++-22 -stdlib=libc++)
set(CMAKE_C_COMPILER clang-22)

# What was compiled for GCC's standard library cannot be linked with LLVM's. That goes for nvcc's
# host code, and for Debian's builds of Google Benchmark, GoogleTest and fmt.
set(ROLLCAST_CUDA OFF CACHE BOOL "")
set(ROLLCAST_BENCH OFF CACHE BOOL "")
set(CMAKE_DISABLE_FIND_PACKAGE_GTest ON)
set(FETCHCONTENT_SOURCE_DIR_GOOGLETEST /usr/src/googletest CACHE PATH "")
set(CMAKE_POLICY_VERSION_MINIMUM 3.10)  # That GoogleTest asks for less, which CMake warns of.
add_compile_definitions(FMT_HEADER_ONLY)
add_link_options(LINKER:--as-needed)
# Debian 12's shared libc++ is an older release's.
add_link_options(-static-libstdc++)
