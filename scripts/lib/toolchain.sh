# Finds GCC 16 and CMake 4.4, or what can stand in for them on an older Debian.
# shellcheck shell=bash

# Whether the first version that a command prints is at least the one given.
is_at_least() {
  local version
  version=$("${@:2}" 2>/dev/null | grep -oE -m 1 '[0-9]+(\.[0-9]+)*') || return 1
  printf '%s\n' "$1" "$version" | sort --check=silent --version-sort
}

use_cmake() {
  local own=$PWD/build/cmake
  PATH=$own/bin:$PATH
  is_at_least 4.4 cmake --version && return
  echo "Installing CMake 4.4 in $own" >&2
  install_packages ca-certificates python3-venv
  python3 -m venv "$own/venv"
  "$own/venv/bin/pip" install --quiet --disable-pip-version-check 'cmake==4.4.*'
  mkdir -p "$own/bin"
  ln -sf "$own"/venv/bin/{cmake,cpack,ctest} "$own/bin"
  hash -r
}

use_compiler() {
  if [[ -n ${CXX:-}${CMAKE_TOOLCHAIN_FILE:-} ]] || is_at_least 16 c++ -dumpversion; then return; fi
  if command -v g++-16 >/dev/null; then
    export CXX=g++-16
    return
  fi
  echo "There is no GCC 16, so this builds with Clang 22, without CUDA or rollcast_bench." >&2
  install_packages clang-22 clang-tools-22 libc++-22-dev libc++abi-22-dev libomp-22-dev || {
    echo "error: this needs GCC 16, or Clang 22, which Debian 12 has among its security updates" >&2
    exit 1
  }
  export CMAKE_TOOLCHAIN_FILE=$PWD/cmake/debian-clang.cmake
}

use_toolchain() {
  use_cmake
  use_compiler
}
