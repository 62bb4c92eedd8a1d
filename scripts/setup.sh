# shellcheck shell=bash
# What the scripts share: getting packages and a CUDA toolkit, and building.
#
# WARPMARK_TOOLKIT   "none" builds the host-only program; a version such as 12.9 takes that
#                    toolkit from conda-forge; unset prefers the installed one.
# CUDAARCHS          the architectures of a new build, in place of the GPU that is present.
# CUDAHOSTCXX        the host compiler for nvcc, in place of the one that is chosen here.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
toolkit_cache=${XDG_CACHE_HOME:-$HOME/.cache}/warpmark
default_toolkit=12.9
cuda_options=()
source_folder=$root

say() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
}

fail() {
    say "${*:2}"
    exit "$1"
}

show_usage() {
    sed -n '2,/^[^#]/s/^# \?//p' "$0"
}

# Installs those of the packages that are missing. Where it may not, it prints the command and fails.
install_packages() {
    local package missing=() as_root=()
    if ! command -v dpkg-query >/dev/null; then
        say "this is not Debian or Ubuntu, so see to these yourself: $*"
        return 0
    fi
    for package; do
        if [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) != *"ok installed" ]]; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]} > 0)) || return 0
    if ((EUID != 0)); then
        as_root=(sudo -n)
    fi
    if "${as_root[@]}" true 2>/dev/null; then
        say "installing ${missing[*]}"
        "${as_root[@]}" apt-get update -qq >&2 || say "could not update the lists of packages"
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 && return 0
    fi
    say "packages are missing. Install them with:"
    echo "    sudo apt-get update && sudo apt-get install ${missing[*]}" >&2
    return 1
}

find_conda() {
    command -v micromamba || command -v mamba || command -v conda
}

# fetch_packages NAME PACKAGE... takes them from conda-forge once, and prints the folder of programs.
fetch_packages() {
    local conda prefix=$toolkit_cache/$1
    if [[ ! -e $prefix/.complete ]]; then
        conda=$(find_conda) || return 1
        say "fetching $1 from conda-forge into $prefix"
        "$conda" create --yes --prefix "$prefix" --override-channels --channel conda-forge \
            "${@:2}" >&2 || return 1
        touch "$prefix/.complete"
    fi
    echo "$prefix/bin"
}

# Prints an interpreter for the Python tests: WARPMARK_PYTHON, or one with NumPy and no other framework.
find_python() {
    local prefix=$toolkit_cache/python
    if [[ -z ${WARPMARK_PYTHON-} && ! -e $prefix/.complete ]]; then
        install_packages git python3-venv && python3 -m venv "$prefix" >&2 &&
            "$prefix/bin/pip" install --quiet numpy pandas pytest >&2 || return 1
        touch "$prefix/.complete"
    fi
    echo "${WARPMARK_PYTHON:-$prefix/bin/python}"
}

# Prints the path of nvcc in the toolkit of a version.
fetch_toolkit() {
    local programs
    programs=$(fetch_packages "cuda-$1" "cuda-version=$1" cuda-nvcc-impl cuda-cudart-dev \
        cuda-cudart-static cuda-cccl cuda-cupti-dev cuda-nvtx-dev) && echo "$programs/nvcc"
}

find_installed_toolkit() {
    local nvcc release
    for nvcc in "${CUDACXX-}" "$(command -v nvcc)" "${CUDA_HOME-}/bin/nvcc" /usr/local/cuda/bin/nvcc; do
        [[ -f $nvcc && -x $nvcc ]] || continue
        release=$("$nvcc" --version | sed -n 's/.*release \([0-9]*\).*/\1/p')
        if ((release >= 12)); then
            echo "$nvcc"
            return 0
        fi
        say "$nvcc is CUDA $release, and 12 or later is needed"
    done
    return 1
}

# try_nvcc NVCC [FLAG...] compiles an empty file, which includes the toolkit's and the system's headers.
try_nvcc() {
    "$@" -x cu -c /dev/null -o /dev/null 2>&1
}

# Prints the path of a g++ of a major version from conda-forge. That g++ has an old C library of its
# own, which suits old toolkits but cannot link with this system's libraries. So the script that is
# printed compiles with it, and links with the system's.
fetch_host_compiler() {
    local programs platform wrapper=$toolkit_cache/gcc-$1/for-nvcc/g++
    platform=linux-$(uname -m | sed s/x86_64/64/)
    programs=$(fetch_packages "gcc-$1" "gxx_impl_$platform=$1" "sysroot_$platform=2.28") || return
    if [[ ! -x $wrapper ]]; then
        mkdir -p -- "${wrapper%/*}"
        cat >"$wrapper" <<END
#!/bin/sh
for word; do
    case \$word in
    -c | -E | -S | -M | -MM)
        exec "\${0%/*}/../${programs##*/}/$(uname -m)-conda-linux-gnu-g++" "\$@" -idirafter /usr/include ;;
    esac
done
exec g++ "\$@"
END
        chmod +x -- "$wrapper"
    fi
    echo "$wrapper"
}

# find_host_compiler NVCC [FLAG...] prints a g++ for the toolkit, or nothing if the default will do.
# Any other fault of nvcc is left for the build to report.
find_host_compiler() {
    local newest version compiler
    [[ -z ${CUDAHOSTCXX-} ]] || return 0
    newest=$(try_nvcc "$@" | sed -n 's/.*gcc versions later than \([0-9]\+\).*/\1/p' | sed -n 1p) || true
    [[ -n $newest ]] || return 0
    say "the default GCC is too new for $1, which supports up to GCC $newest"
    for ((version = newest; version >= 8; version--)); do
        if compiler=$(command -v "g++-$version") && try_nvcc "$@" -ccbin "$compiler" >/dev/null; then
            echo "$compiler"
            return 0
        fi
    done
    fetch_host_compiler "$newest" && return
    say "error: install g++-$newest or micromamba, or name a supported compiler in CUDAHOSTCXX"
    return 1
}

# use_toolkit NVCC [FLAG...] sets cuda_options.
use_toolkit() {
    local compiler
    compiler=$(find_host_compiler "$@") || return
    cuda_options=(-DWARPMARK_CUDA=ON "-DCMAKE_CUDA_COMPILER=$1")
    if [[ -n $compiler ]]; then
        say "nvcc will use $compiler"
        cuda_options+=("-DCMAKE_CUDA_HOST_COMPILER=$compiler")
    fi
}

choose_toolkit() {
    local nvcc=
    case ${WARPMARK_TOOLKIT-} in
    none) ;;
    "") nvcc=$(find_installed_toolkit || fetch_toolkit "$default_toolkit") || nvcc= ;;
    *) nvcc=$(fetch_toolkit "$WARPMARK_TOOLKIT") ||
        fail 3 "cannot get CUDA $WARPMARK_TOOLKIT; that takes micromamba or conda, and conda-forge" ;;
    esac
    if [[ -n $nvcc ]]; then
        use_toolkit "$nvcc" || exit 3
    else
        [[ ${WARPMARK_TOOLKIT-} == none ]] ||
            say "building the host-only program, with no CUDA toolkit. For the GPU variants," \
                "install CUDA 12 or later, or micromamba, and run this again."
        cuda_options=(-DWARPMARK_CUDA=OFF)
    fi
}

install_build_tools() {
    install_packages gcc g++ libc6-dev cmake ninja-build libcjson-dev libcsv-dev || exit 3
    if ! command -v gnuplot >/dev/null; then
        install_packages gnuplot-nox || say "going on without gnuplot, and so without charts"
    fi
}

set_up() {
    install_build_tools
    choose_toolkit
}

# configure FOLDER [CMAKE OPTION...]
configure() {
    local folder=$1 generator=()
    # CMake forgets its other options when the compiler changes, so such a build starts afresh. So
    # does one that was never generated, whose cache may hold the choice that made it fail.
    if [[ -e $folder/toolkit.txt && $(<"$folder/toolkit.txt") != "${cuda_options[*]}" ]] ||
        [[ ! -e $folder/cmake_install.cmake ]]; then
        rm -rf -- "$folder/CMakeCache.txt" "$folder/CMakeFiles"
    fi
    if [[ ! -e $folder/CMakeCache.txt ]] && command -v ninja >/dev/null; then
        generator=(-G Ninja)
    fi
    cmake -S "$source_folder" -B "$folder" "${generator[@]}" "${cuda_options[@]}" "${@:2}" >&2 || return
    echo "${cuda_options[*]}" >"$folder/toolkit.txt"
}

# build FOLDER TARGET [CMAKE OPTION...]
build() {
    configure "$1" "${@:3}" || return
    cmake --build "$1" --target "$2" --parallel "$(nproc)" >&2
}
