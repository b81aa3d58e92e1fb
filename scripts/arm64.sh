# Sourced by scripts/test: builds for arm64 on another processor.
# shellcheck shell=bash disable=SC2153 # ROOT is from common.sh

ARM64_TOOLS=(gcc-aarch64-linux-gnu g++-aarch64-linux-gnu qemu-user qemu-system-arm e2fsprogs)
ARM64_PROGRAMS=(bash bats busybox coreutils dash diffutils findutils gcc git grep jq libc-bin libstdc++6 make mawk mount
    python3-minimal sed sqlite3 util-linux xz-utils)

# arm64_apt ARGUMENT...: an apt-get with lists of its own, so the machine gains no architecture.
arm64_apt() {
    local state=$ROOT/build/arm64/apt
    mkdir -p "$state"/{lists,archives}/partial
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures::=arm64 -o Acquire::Languages=none \
        -o Dir::State::Lists="$state/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$state" \
        -o APT::Sandbox::User="$(id -un)" -o Debug::NoLocking=yes --no-install-recommends "$@"
}

# unpack_arm64 PACKAGE...: puts those, and what they need, in build/arm64/root, and a kernel in its /boot.
unpack_arm64() {
    local root=$ROOT/build/arm64/root package link
    [[ $(cat "$root/packages" 2>/dev/null) != "$*" ]] || return 0
    rm -rf "$root" build/arm64/apt
    mkdir -p "$root"/usr/{bin,lib,sbin}
    ln -s usr/{bin,lib,sbin} "$root"
    arm64_apt update
    arm64_apt install --yes --download-only "$@" >/dev/null
    # With the C library's debug information, each run would take twice as long.
    rm -f build/arm64/apt/archives/libc6-dbg_*
    for package in build/arm64/apt/archives/*.deb; do
        dpkg-deb --fsys-tarfile "$package" | tar -x -C "$root" --keep-directory-symlink --exclude=./usr/share/{doc,locale,man}
    done
    find "$root" -type l -lname '/*' | while read -r link; do
        ln -sfnr "$root$(readlink "$link")" "$link"
    done
    package=$(arm64_apt install --simulate linux-image-cloud-arm64 | grep -o 'linux-image-[0-9][^ ]*')
    (cd build/arm64/apt && arm64_apt download "${package%%$'\n'*}")
    dpkg-deb --fsys-tarfile build/arm64/apt/linux-image-*.deb | tar -x -C "$root" ./boot
    echo "$*" >"$root/packages"
}

# Fetches the cross compiler, the libraries, and the programs that the tests count there.
install_arm64() {
    install_packages "${ARM64_TOOLS[@]}"
    unpack_arm64 valgrind "${LIBRARY_PACKAGES[@]}" libcmocka-dev "${ARM64_PROGRAMS[@]}"
}

# Builds build/arm64, after install_arm64.
build_arm64() {
    local root=$ROOT/build/arm64/root
    PKG_CONFIG_SYSROOT_DIR=$root build_tree arm64 --host=aarch64-linux-gnu --enable-werror CFLAGS=-O0 \
        CC="aarch64-linux-gnu-gcc --sysroot=$root" PKG_CONFIG=pkg-config \
        PKG_CONFIG_LIBDIR="$root/usr/lib/aarch64-linux-gnu/pkgconfig"
}
