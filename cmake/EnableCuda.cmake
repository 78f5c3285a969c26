# Enables the CUDA language beside GCC 16, if there is an nvcc. It is installed for users' kernels.
macro(rollcast_enable_cuda)
  # nvcc refuses GCC 16 for the host's half of a .cu file, and check_language reads only this.
  if(NOT DEFINED ENV{CUDAHOSTCXX})
    find_program(ROLLCAST_OLDER_GCC NAMES ${CMAKE_CUDA_HOST_COMPILER} g++-12 g++-13 g++-14 g++-15)
    if(ROLLCAST_OLDER_GCC)
      set(ENV{CUDAHOSTCXX} ${ROLLCAST_OLDER_GCC})
    endif()
  endif()
  include(CheckLanguage)
  check_language(CUDA)
  find_program(ROLLCAST_NVCC nvcc)
  if(CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_STANDARD 20)  # The newest that nvcc knows.
    enable_language(CUDA)
    # The older compiler's libstdc++ would hide the one that the C++ files need.
    list(FILTER CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES EXCLUDE REGEX "/lib(64)?/gcc/")
  elseif(ROLLCAST_NVCC)
    message(WARNING "${ROLLCAST_NVCC} cannot compile, so there will be no kernels. It needs a GCC "
                    "from 12 to 15: name one in CUDAHOSTCXX, and configure with --fresh.")
  endif()
endmacro()
