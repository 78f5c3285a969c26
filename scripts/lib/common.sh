# What the scripts share. Sourcing it moves to the repository's root.
# shellcheck shell=bash

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
export CTEST_PARALLEL_LEVEL=${CTEST_PARALLEL_LEVEL:-$(nproc)}

# Installs those of the named Debian packages that are missing. Elsewhere, only names them.
install_packages() {
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "This needs your system's equivalents of these Debian packages: $*" >&2
    return
  fi

  local package missing=() as_root=()
  for package in "$@"; do
    if [[ $(dpkg-query --show --showformat='${db:Status-Abbrev}' "$package" 2>&1) != ?i* ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0

  echo "Installing ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  # One unreachable package source should not stop an installation from the others.
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}"
}

# shellcheck source=scripts/lib/toolchain.sh
source scripts/lib/toolchain.sh

install_build_packages() {
  install_packages ninja-build libfmt-dev libhwy-dev libeigen3-dev \
    libcli11-dev nlohmann-json3-dev libcsv-dev libutf8proc-dev libzip-dev tao-pegtl-dev
  use_toolchain
}

install_test_packages() {
  install_build_packages
  install_packages libgtest-dev libgmock-dev libbenchmark-dev librandom123-dev python3-dev \
    python3-venv libopenmpi-dev openmpi-bin
}

install_sanitizer_packages() {
  install_test_packages
  install_packages clang-22 libclang-rt-22-dev libomp-22-dev
}

# Configures a preset with the Python package, for an interpreter that has what its tests need.
configure_for_tests() {
  install_test_packages
  [[ -x build/venv/bin/pip ]] || python3 -m venv build/venv
  build/venv/bin/pip install --quiet --disable-pip-version-check --requirement requirements-test.txt
  cmake --preset "$@" -DROLLCAST_PYTHON=ON -DPython_EXECUTABLE="$PWD/build/venv/bin/python"
}
