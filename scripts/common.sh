# Sourced by the other scripts: moves to the project's root and offers set-up steps.
# shellcheck shell=bash

set -euo pipefail
shopt -s inherit_errexit
cd "$(dirname "${BASH_SOURCE[0]}")/.."
ROOT=$PWD
JOBS=$(nproc)
# shellcheck disable=SC2034 # for the scripts that source this
SKIPPED=77 # the status of a check that could not run

LIBRARY_PACKAGES=(libiberty-dev libjansson-dev libyaml-dev libdw-dev libcapstone-dev zlib1g-dev libzstd-dev)
BUILD_PACKAGES=(gcc libc6-dev make autoconf automake pkg-config valgrind "${LIBRARY_PACKAGES[@]}")
# shellcheck disable=SC2034
LINT_PACKAGES=(libcmocka-dev bats clang-format clang-tidy cppcheck shellcheck libc6-dev-arm64-cross mypy
    python3-pytest libbenchmark-dev libgtest-dev catch2 libzydis-dev)
# shellcheck disable=SC2034
INSTALL_CHECK_PACKAGES=(bats binutils dpkg-dev git man-db)

# install_packages PACKAGE...: installs the Debian packages that are missing, and says which.
install_packages() {
    command -v dpkg-query >/dev/null || return 0 # elsewhere, configure names what is missing
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    if ! "${as_root[@]}" true 2>/dev/null; then
        echo "Packages are missing, and sudo cannot be used. As root, run:" >&2
        echo "  apt-get update && apt-get install --no-install-recommends ${missing[*]}" >&2
        return 2
    fi
    echo "Installing: ${missing[*]}" >&2
    # apt refuses to run twice at once.
    flock scripts "${as_root[@]}" apt-get update -qq
    flock scripts "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Prints the folder to build from. Automake refuses one that is also configured in place, since make
# would take its objects. Then this is a copy without them, whose files keep their dates.
clean_source() {
    local source=$ROOT
    if [[ -f config.status ]]; then
        source=$ROOT/build/source
        mkdir -p build
        make -s distdir distdir=build/source top_distdir=build/source >/dev/null
    fi
    echo "$source"
}

make_configure() {
    [[ -x configure ]] || autoreconf --install 2>&1 | sed '/installing/d' >&2
}

# configure_tree NAME [OPTION...]: configures build/NAME, unless it was in the same way and no
# package has come since: scripts/test installs what configure missed under scripts/demo.
configure_tree() {
    local tree=build/$1 source options
    shift
    make_configure
    source=$(clean_source)
    options=$*${source#"$ROOT"}
    [[ -f $tree/Makefile && $(cat "$tree/options" 2>/dev/null) == "$options" &&
        ! /var/lib/dpkg/status -nt $tree/options ]] && return
    mkdir -p "$tree"
    (cd "$tree" && "$source/configure" --quiet "$@")
    echo "$options" >"$tree/options"
}

# build_tree NAME [OPTION...]: configures and builds build/NAME.
build_tree() {
    configure_tree "$@"
    make -s -j"$JOBS" -C "build/$1" >/dev/null
}

# Builds build/default, installing what that needs.
build_default() {
    install_packages "${BUILD_PACKAGES[@]}"
    build_tree default
}

# Fetches Valgrind from conda-forge, and prints a folder that holds its .pc file alone, so that
# other libraries still come from the system. Without micromamba the folder is empty.
newest_valgrind() {
    local version=3.27.1
    local prefix=$ROOT/build/valgrind-$version
    if ! command -v micromamba >/dev/null; then
        echo "There is no micromamba, so Valgrind $version goes untested." >&2
    elif [[ ! -f $prefix/alone/valgrind.pc ]]; then
        micromamba create --yes --quiet --prefix "$prefix" --override-channels \
            --channel conda-forge "valgrind=$version" >&2
        install -D -t "$prefix/alone" "$prefix/lib/pkgconfig/valgrind.pc"
    fi
    echo "$prefix/alone"
}

# conda_install NAME PACKAGE...: installs those from conda-forge in build/NAME, unless it has them.
conda_install() {
    local prefix=$ROOT/build/$1
    shift
    if ! command -v micromamba >/dev/null; then
        echo "There is no micromamba, so the tests that need $* are skipped." >&2
    elif [[ $(cat "$prefix/packages" 2>/dev/null) != "$*" ]]; then
        micromamba create --yes --quiet --prefix "$prefix" --override-channels \
            --channel conda-forge "$@" >&2
        echo "$*" >"$prefix/packages"
    fi
}

# npm_install FOLDER NAME: installs what FOLDER's lock file names in build/NAME, unless it has that.
npm_install() {
    local prefix=$ROOT/build/$2
    cmp -s "$1/package-lock.json" "$prefix/installed" && return
    mkdir -p "$prefix"
    cp "$1"/package*.json "$prefix"
    (cd "$prefix" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >/dev/null)
    cp "$prefix/package-lock.json" "$prefix/installed"
}

# run_tests NAME TARGET: runs tests in build/NAME and shows the failures. summarize_tests judges.
test_logs=()
run_tests() {
    local tree=build/$1 log=build/$1/$2.log
    echo "Testing $tree: $2, which takes minutes; follow it in $tree/make-check.log" >&2
    test_logs+=("$log")
    rm -f "$log"
    # The tests start python3 thousands of times, and pyenv's shim takes ten times as long as it.
    PATH=$(python3 -c 'import os, sys; print(os.path.dirname(sys.executable))'):$PATH make -s -j"$JOBS" -C "$tree" "$2" TEST_SUITE_LOG="$2.log" >"$tree/make-check.log" 2>&1 && return
    grep -vE '^(PASS|SKIP|ok|1\.\.)' "$tree/make-check.log" "$log" -h >&2 || true
}

# Adds up what run_tests has run. Fails unless all passed.
summarize_tests() {
    local log passed=0 failed=0 skipped=0 result count
    for log in "${test_logs[@]}"; do
        [[ -f $log ]] || { ((++failed)) && continue; }
        while read -r _ result count; do
            case $result in
            PASS:) passed=$((passed + count)) ;;
            SKIP:) skipped=$((skipped + count)) ;;
            *) failed=$((failed + count)) ;;
            esac
        done < <(grep -m 4 -E '^# (PASS|SKIP|FAIL|ERROR): +[0-9]+$' "$log")
    done
    ((skipped == 0)) || echo "$skipped skipped; the lines with SKIP in ${test_logs[0]} say why"
    echo "$passed passed, $failed failed"
    ((passed > 0 && failed == 0))
}
