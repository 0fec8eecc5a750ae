# shellcheck shell=bash
# What the scripts share. They source it from the top of the checkout.

is_installed() { [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]; }

install_packages() {
  local package missing=() as_root=()
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu, so these are taken as installed: $*" >&2
    return
  fi
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

install_arb() {
  [[ ! -e /usr/include/arb.h && ! -e /usr/include/flint/arb.h ]] || return 0
  # Arb is part of FLINT from version 3, and a package of its own before.
  install_packages libflint-dev
  [[ -e /usr/include/flint/arb.h ]] || install_packages libflint-arb-dev
}

# The emulator decodes AMD's machine code with LLVM, and is only of use beside a hipcc.
install_llvm() {
  local version
  command -v hipcc >/dev/null || [[ -x ${ROCM_PATH:-/opt/rocm}/bin/hipcc ]] || return 0
  for version in 19 18 17 20 21 22; do
    if apt-cache show "llvm-$version-dev" >/dev/null 2>&1; then
      install_packages "llvm-$version-dev" libzstd-dev zlib1g-dev libncurses-dev
      return
    fi
  done
  echo "apt has no LLVM 17 or later, so the emulator is built only if one is installed already." >&2
}

install_build_packages() {
  # Boost's versions conflict, so one that is there already is kept.
  local boost=()
  [[ -e /usr/include/boost/version.hpp ]] || boost=(libboost-dev)
  install_packages g++ cmake ninja-build ccache pkg-config libmpfr-dev nlohmann-json3-dev libcli11-dev libfmt-dev \
    libmpc-dev libeigen3-dev libtbb-dev librandom123-dev libxxhash-dev libsleef-dev libcsv-dev "${boost[@]}" \
    libminizip-dev zlib1g-dev python3-dev libdlpack-dev patchelf
  install_arb
}

# The frameworks that the Python package is tested with, and Python's linters. It fails if there is no micromamba.
python_tools=build/python-tools
install_python_tools() {
  local packages=(python=3.12 numpy pytorch-cpu=2.10 jax=0.10.2 ml_dtypes mpmath pytest pytest-xdist scikit-build-core
    pip ruff=0.16 mypy=1.20)
  [[ $(cat $python_tools/packages.txt 2>/dev/null) != "${packages[*]}" ]] || return 0
  command -v micromamba >/dev/null || return 1
  rm -rf $python_tools
  mkdir -p build
  # With a GPU's driver in sight, the solver would take JAX's build for CUDA, and gigabytes with it.
  CONDA_OVERRIDE_CUDA='' micromamba create --yes --prefix "$PWD/$python_tools" --override-channels \
    --channel conda-forge "${packages[@]}" >$python_tools.log 2>&1 || { cat $python_tools.log && exit 1; }
  echo "${packages[*]}" >$python_tools/packages.txt
}

# Undoes the subsets of the demo and of the tests.
# shellcheck disable=SC2034
everything=(-DULPGATE_CUDA=AUTO -DULPGATE_HIP=AUTO -DULPGATE_EMULATOR=AUTO -DULPGATE_EIGEN=AUTO '-DULPGATE_CASES=*'
  -DULPGATE_GPU_TENSOR_FILES=. -DULPGATE_PYTHON_PACKAGE=AUTO -DULPGATE_CUDA_ONLY_COMPILED=OFF)

configure() {
  local first_time=()
  [[ -e build/CMakeCache.txt ]] || first_time=(-G Ninja -DCMAKE_CXX_COMPILER_LAUNCHER=ccache)
  cmake -S . -B build --log-level=WARNING "${first_time[@]}" "$@"
}
