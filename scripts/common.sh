# What the scripts share: installing Debian packages, and building. Progress goes to standard error.
# shellcheck shell=bash

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)

build_packages=(gcc g++ libc6-dev cmake ninja-build pkg-config check llvm-22-dev uthash-dev
    libxxhash-dev libutf8proc-dev libtommath-dev libopenblas-dev liblapacke-dev
    libsqlite3-dev libzstd-dev zlib1g-dev gemmi-dev)
test_packages=(dpkg-dev file gdb groff-base linux-perf make python3 sqlite3)

say() {
    echo "jibe: $*" >&2
}

die() {
    say "$@"
    exit 1
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        echo "$output" >&2
        die "failed: $*"
    }
}

# Installs those of the named Debian packages that are missing. Other systems are left alone.
need_packages() {
    command -v dpkg-query >/dev/null || return 0
    local installed package missing=() as_root=()
    installed=$(dpkg-query -W -f '${Package} ${db:Status-Status}\n' "$@" 2>/dev/null || true)
    for package in "$@"; do
        [[ $'\n'$installed == *$'\n'"$package installed"* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    if ((EUID != 0)); then
        command -v sudo >/dev/null || die "ask root to run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    say "installing with ${as_root[*]/%/ }apt-get: ${missing[*]}"
    "${as_root[@]}" apt-get update -qq >&2 || say "not every package list could be updated"
    quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y --no-install-recommends "${missing[@]}"
}

# configure FOLDER [OPTION...] sets up a build folder if it is new, or if there are options to apply.
configure() {
    local folder=$1
    shift
    if [[ ! -f $folder/CMakeCache.txt ]]; then
        say "building in $folder"
        if command -v ninja >/dev/null; then
            set -- -G Ninja "$@"
        fi
    elif (($# == 0)) && [[ -f $folder/build.ninja || -f $folder/Makefile ]]; then
        return 0
    fi
    quietly cmake -S "$root" -B "$folder" "$@"
}

# build FOLDER [TARGET...]. The lock lets several scripts start at once.
build() {
    local folder=$1
    shift
    quietly flock "$folder" cmake --build "$folder" --parallel "$(nproc)" ${1:+--target "$@"}
}

# run_suites FOLDER [OPTION...]
run_suites() {
    ctest --test-dir "$1" --parallel "$(nproc)" --output-on-failure --no-tests=error "${@:2}"
}

# Makes build/venv hold the named dependency groups of pyproject.toml, from PyPI.
need_python_groups() {
    need_packages git python3-dev python3-venv
    if [[ ! -x build/venv/bin/pip ]]; then
        quietly "${PYTHON:-python3}" -m venv build/venv
    fi
    local group
    for group in "$@"; do
        [[ pyproject.toml -ot build/venv/has-$group ]] && continue
        say "installing with pip into build/venv: the group '$group' of pyproject.toml"
        quietly build/venv/bin/pip install 'pip>=25.1'
        quietly build/venv/bin/pip install --group "$group"
        touch "build/venv/has-$group"
    done
}

# Builds the Python package in build/wheel, and installs it into build/venv.
install_python_package() {
    need_python_groups test
    quietly build/venv/bin/pip install --no-deps --no-build-isolation \
        --config-settings build-dir=build/wheel .
}
