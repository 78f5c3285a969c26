# Enables the CUDA language beside GCC 16, if there is an nvcc. It is installed for users' kernels.
macro(rollcast_enable_cuda)
  # nvcc refuses GCC 16 for the host's half of a .cu file.
  find_program(ROLLCAST_OLDER_GCC NAMES g++-15 g++-14 g++-13 g++-12)
  if(ROLLCAST_OLDER_GCC AND NOT CMAKE_CUDA_HOST_COMPILER)
    set(CMAKE_CUDA_HOST_COMPILER ${ROLLCAST_OLDER_GCC})
  endif()
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_STANDARD 20)  # The newest that nvcc knows.
    enable_language(CUDA)
    # The older compiler's libstdc++ would hide the one that the C++ files need.
    list(FILTER CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES EXCLUDE REGEX "/lib(64)?/gcc/")
  endif()
endmacro()
