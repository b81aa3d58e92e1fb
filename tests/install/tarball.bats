#!/usr/bin/env bats
load ../common

TARBALL=("$ROOT"/build/package/irgrind-*.tar.gz)

setup_file() {
    tar -xzf "${TARBALL[0]}" --strip-components=1 -C "$BATS_FILE_TMPDIR"
}

configure() {
    "$BATS_FILE_TMPDIR/configure" --quiet --disable-dependency-tracking "$@"
}

# configure_without MODULE [OPTION...]: configures as if pkg-config did not know of it.
configure_without() {
    local folder folders
    rm -rf modules
    mkdir modules
    IFS=: read -ra folders < <(pkg-config --variable=pc_path pkg-config)
    for folder in "${folders[@]}"; do
        [[ ! -d $folder ]] || find "$folder/" -name '*.pc' ! -name "$1.pc" -exec ln -sf -t modules {} +
    done
    PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$PWD/modules configure "${@:2}"
}

# assert_names DEBIAN FEDORA
assert_names() {
    [[ $output == *"apt-get install $1"$'\n'*"dnf install $2"* ]] || fail "$output"
}

@test "the tarball has every file of the repository, and beyond them only what autoreconf makes" {
    git -C "$ROOT" ls-files | sort >tracked
    [[ -s tracked ]] || skip "not a git checkout"
    tar -tzf "${TARBALL[0]}" | cut -d/ -f2- | grep '[^/]$' | sort >packed
    assert_equal "$(comm -23 tracked packed)" ""
    git -C "$ROOT" ls-files --others --exclude-standard | sort - tracked >known
    run -1 grep -vE '^(\.build-aux/.*|aclocal\.m4|configure|config\.h\.in|(.*/)?Makefile\.in)$' \
        <(comm -13 known packed)
}

@test "a missing dependency stops configure with the packages to install" {
    run -1 configure_without valgrind
    assert_names valgrind "valgrind valgrind-devel"
    run -1 configure_without jansson
    assert_names libjansson-dev jansson-devel
    run -1 configure_without yaml-0.1
    assert_names libyaml-dev libyaml-devel
    run -1 configure_without libdw
    assert_names libdw-dev elfutils-devel
    run -1 configure_without capstone
    assert_names libcapstone-dev capstone-devel
    run -1 configure_without zlib
    assert_names zlib1g-dev zlib-devel
    run -1 configure ac_cv_lib_iberty_cplus_demangle=no
    assert_names libiberty-dev binutils-devel
}

@test "configure goes on without zstd, and says what is lost" {
    run -0 configure_without libzstd
    assert_contains "$output" "zstd profiles will be refused"
}

# Gives configure a Valgrind whose libraries are copies in ./valgrind, for the test to change.
copy_libraries() {
    cp -r "$(pkg-config --variable=libdir valgrind)/valgrind" .
    sed "s|^libdir=.*|libdir=$PWD|" "$(pkg-config --variable=pcfiledir valgrind)/valgrind.pc" >valgrind.pc
    export PKG_CONFIG_PATH=$PWD
}

@test "libraries that were stripped of their code stop configure, which says where others are" {
    copy_libraries
    objcopy --strip-all valgrind/libvex-"$(pkg-config --variable=platform valgrind)".a
    run -1 configure
    assert_contains "$output" "no tool can be linked with the libraries in $PWD/valgrind"
    assert_contains "$output" "conda-forge"
}

@test "configure does without a wrap that would have no effect" {
    copy_libraries
    local library
    library=valgrind/libvex-$(pkg-config --variable=platform valgrind).a
    # The linker wraps no call within one object.
    mkdir members
    (cd members && ar x "../$library" && rm -f ./*multiarch_main_main.o && ld -r -o ../whole.o ./*.o)
    rm "$library"
    ar rcs "$library" whole.o
    configure
    grep -q 'undef HAVE_CORE_IR_CLEANUP' config.h
    grep -q 'define HAVE_CORE_VEX_CONTROL' config.h
    run ! grep cprop_BB tool/plugin/Makefile
}
