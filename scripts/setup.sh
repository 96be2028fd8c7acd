# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing on Debian or Ubuntu, and finds CUDA.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

readonly downloads=$PWD/build/downloads given_cccl=${CCCL_ROOT:-}

say() { echo "lanewise: $*" >&2; }

# Usage: need PACKAGE=PROBE ...
# A probe is a command, or a header in angle brackets. Installs the packages whose probe fails.
need() {
  local wanted probe missing=()
  for wanted in "$@"; do
    probe=${wanted#*=}
    if [[ $probe == \<* ]]; then
      echo "#if !__has_include($probe)"$'\n#error\n#endif' | c++ -E -x c++ - &>/dev/null && continue
    elif command -v "$probe" >/dev/null; then
      continue
    fi
    missing+=("${wanted%%=*}")
  done
  ((${#missing[@]} > 0)) || return 0

  local as_root=()
  ((EUID == 0)) || as_root=(sudo -n)
  if command -v apt-get >/dev/null && "${as_root[@]}" true 2>/dev/null; then
    say "installing ${missing[*]}"
    "${as_root[@]}" apt-get update -qq || say "going on with the package lists at hand"
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -qq -y --no-install-recommends "${missing[@]}"
  else
    say "some packages are missing. Install them, then run this again:"
    echo "  sudo apt-get update && sudo apt-get install -y ${missing[*]}" >&2
    exit 1
  fi
}

# Unpacks Python wheels into build/downloads/$1. NVIDIA's own stand in for the distributions' CUDA,
# which is too old.
download() {
  local folder=$downloads/$1
  shift
  [[ ! -d $folder ]] || return 0
  python3 -m pip --version &>/dev/null || need python3-pip=pip3
  say "downloading $* into $folder"
  rm -rf "$folder.part"
  python3 -m pip install --quiet --disable-pip-version-check --no-warn-conflicts \
    --target "$folder.part" "$@" &&
    mv "$folder.part" "$folder"
}

need_matplotlib() {
  need python3=python3
  if ! python3 -c 'import matplotlib as m; assert m.__version_info__ >= (3, 7)' 2>/dev/null; then
    download matplotlib 'matplotlib>=3.7,<4'
    export PYTHONPATH=$downloads/matplotlib${PYTHONPATH:+:$PYTHONPATH}
  fi
}

# Prints one property of each card, and nothing where there is no driver.
ask_cards() {
  local answer
  ! answer=$(nvidia-smi "--query-gpu=$1" --format=csv,noheader 2>/dev/null) || echo "$answer"
}

# Prints why there is no GPU to run on with that major release of CUDA, or nothing if there is one.
why_no_gpu() {
  local name driver capability least_driver=580
  (($1 > 12)) || least_driver=525
  IFS=, read -r name driver < <(ask_cards name,driver_version) || true
  capability=$(ask_cards compute_cap | sort --version-sort | tail -n 1)
  if [[ -z $name ]]; then
    echo "found no GPU"
  elif ((${driver%%.*} < least_driver)); then
    echo "the driver,$driver, is too old for CUDA $1, which needs $least_driver or later"
  elif ((${capability/./} < 75)); then
    echo "the $name has compute capability $capability, and lanewise needs 7.5 or more"
  fi
}

# Succeeds if there is an nvcc of release 12.9 or later, chooses it, and sets cuda_major.
find_nvcc() {
  local nvcc release
  for nvcc in "${CUDACXX:-nvcc}" /usr/local/cuda/bin/nvcc "$downloads/cuda/nvidia/cu13/bin/nvcc"; do
    release=$("$nvcc" --version 2>/dev/null | sed -n 's/.*release \([0-9.]*\),.*/\1/p') || continue
    if printf '12.9\n%s\n' "$release" | sort --check=quiet --version-sort; then
      CUDACXX=$(command -v "$nvcc")
      PATH=$(dirname "$CUDACXX"):$PATH
      export CUDACXX PATH
      cuda_major=${release%%.*}
      return 0
    fi
  done
  return 1
}

download_nvcc() {
  download cuda --no-deps 'nvidia-cuda-nvcc==13.0.*' 'nvidia-cuda-crt==13.0.*' 'nvidia-nvvm==13.0.*' \
    'nvidia-cuda-runtime==13.0.*' 'nvidia-cuda-cccl==13.0.*' 'nvidia-nvtx==13.0.*'
  # Two names that nvcc and CMake look for, and the wheels lack.
  ln -sfn lib "$downloads/cuda/nvidia/cu13/lib64"
  ln -sfn libcudart.so.13 "$downloads/cuda/nvidia/cu13/lib/libcudart.so"
}

# The benchmark's peers are today's CCCL, unless the user's CCCL_ROOT names another.
use_current_cccl() {
  [[ -z $given_cccl ]] || return 0
  download current-cccl --no-deps 'nvidia-cuda-cccl==13.3.5.*'
  export CCCL_ROOT=$downloads/current-cccl/nvidia/cu13/cccl
  ln -sfn ../include "$CCCL_ROOT/include" # Where its package looks.
}

# RMM, for the tests. It brings today's CCCL along, and its package needs CMake 4.
download_rmm() { download rmm 'librmm-cu13==26.10.*' 'cmake==4.*'; }

# For the tests: the first CCCL whose pools throw an error of their own, and the coming one.
download_other_cccl() {
  download cccl-3.2 --no-deps 'nvidia-cuda-cccl==13.2.*' &&
    download cccl-3.6 --no-deps 'cuda-cccl==1.2.1'
}

# Installs the build tools. Sets has_nvcc, backend to the one that can run here, and no_gpu to the
# reason if that is the host.
set_up() {
  need g++=c++ cmake=cmake ninja-build=ninja
  has_nvcc=true
  find_nvcc || has_nvcc=false cuda_major=13
  no_gpu=$(why_no_gpu "$cuda_major")

  backend=host
  if [[ -z $no_gpu ]]; then
    $has_nvcc || { download_nvcc && find_nvcc; }
    has_nvcc=true backend=cuda
  elif [[ -n $(ask_cards name) ]]; then
    export CUDA_VISIBLE_DEVICES=-1 # So that the tests skip what needs a card.
  fi
  if ! $has_nvcc && [[ -z ${CCCL_ROOT:-} ]]; then
    download cccl --no-deps 'nvidia-cuda-cccl==13.0.*'
    export CCCL_ROOT=$downloads/cccl/nvidia/cu13
  fi
}

# Usage: configure PRESET [CMAKE_OPTION ...]
# Builds for the GPUs that CUDAARCHS names, or else for this machine's, or else for an H100.
# Uses ccache if there is one.
configure() {
  local preset=$1 own_gpus options=()
  shift
  if [[ $preset == cuda ]]; then
    own_gpus=$(ask_cards compute_cap | tr -d . | awk '$1 + 0 >= 75' | sort -u | paste -sd ';')
    options=("-DCMAKE_CUDA_ARCHITECTURES=${CUDAARCHS:-${own_gpus:-90}}"
      "-DLANEWISE_COMPILE_ONLY=$([[ $backend == cuda ]] && echo OFF || echo ON)")
  fi
  options+=(-DCMAKE_{CXX,CUDA}_COMPILER_LAUNCHER="$(command -v ccache || true)")
  cmake --preset "$preset" --log-level=WARNING "${options[@]}" "$@" >/dev/null
}

build() { cmake --build "build/$1" --parallel "$(nproc)" "${@:2}"; }

# Usage: build_benchmark TARGET. It has a folder of its own, since its CCCL is not the tests'.
build_benchmark() {
  need 'libbenchmark-dev=<benchmark/benchmark.h>'
  use_current_cccl
  configure "$backend" -B "build/bench-$backend" -DLANEWISE_BUILD_BENCHMARKS=ON
  build "bench-$backend" --target "$1" >&2
  program=build/bench-$backend/bench/$1
}

say_where() {
  if [[ $backend == cuda ]]; then
    say "running on $(ask_cards name | sed -n 1p)"
  else
    say "running on the CPU, with the host back end"
  fi
}
