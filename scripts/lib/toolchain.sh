# Finds GCC 16 and CMake 4.4. Where the system's are older, it keeps its own in build/toolchain.
# shellcheck shell=bash

toolchain=$PWD/build/toolchain

# Whether the first version that a command prints is at least the one given.
is_at_least() {
  local version
  version=$("${@:2}" 2>/dev/null | grep -oE -m 1 '[0-9]+(\.[0-9]+)*') || return 1
  printf '%s\n' "$1" "$version" | sort --check=silent --version-sort
}

install_tool() {
  install_packages ca-certificates python3-venv
  [[ -x $toolchain/venv/bin/pip ]] || python3 -m venv "$toolchain/venv"
  "$toolchain/venv/bin/pip" install --quiet --disable-pip-version-check "$1"
  mkdir -p "$toolchain/bin"
}

fetch_cmake() {
  echo "Installing CMake 4.4 in $toolchain" >&2
  install_tool 'cmake==4.4.*'
  ln -sf "$toolchain"/venv/bin/{cmake,cpack,ctest} "$toolchain/bin"
}

fetch_gcc() {
  echo "Installing GCC 16 in $toolchain" >&2
  install_packages binutils libc6-dev
  install_tool 'py-rattler==0.28.*'
  "$toolchain/venv/bin/python" scripts/lib/fetch_gcc.py "$toolchain/gcc"
  local name system target
  system=$(uname -m)-linux-gnu
  target=$(uname -m)-conda-linux-gnu
  ln -sfn gcc/lib "$toolchain/lib"
  # It builds against the system's libraries, which Debian keeps in folders that it does not know.
  for name in cc c++; do
    printf '#!/usr/bin/env bash\nexec %s"$@"\n' "$(printf '%q ' "$toolchain/gcc/bin/$target-$name" \
      --sysroot=/ -idirafter "/usr/include/$system" "-B/usr/lib/$system" \
      "-Wl,-rpath,$toolchain/lib,-rpath-link,/usr/lib/$system:/lib/$system")" >"$toolchain/bin/$name"
    chmod +x "$toolchain/bin/$name"
  done
}

use_toolchain() {
  PATH=$toolchain/bin:$PATH
  is_at_least 4.4 cmake --version || fetch_cmake
  if [[ -z ${CXX:-} ]] && ! is_at_least 16 c++ -dumpversion; then
    if command -v g++-16 >/dev/null; then export CXX=g++-16; else fetch_gcc; fi
  fi
  hash -r
  # NumPy would otherwise load the system's older libstdc++ first.
  [[ ! -d $toolchain/lib ]] || export LD_LIBRARY_PATH=$toolchain/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}
