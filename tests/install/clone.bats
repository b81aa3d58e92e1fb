#!/usr/bin/env bats
# A user clones the last commit, builds it in place and installs it under ~/.local.
load ../common
load install

setup_file() {
    make_home
    [[ -e $ROOT/.git ]] || return 0
    cd "$USER_HOME" || return
    git clone -q --bare --no-local "$ROOT" origin.git
    chown -R nobody: origin.git
    as_user git clone -q "file://$USER_HOME/origin.git" source
    cd source || return
    as_user autoreconf -i
    as_user ./configure --prefix="$USER_HOME/.local" CFLAGS=-O0
    as_user make -j"$(nproc)" install PLUGIN_CFLAGS=-O0
}

needs_clone() {
    [[ -d $USER_HOME/origin.git ]] || skip "not a git checkout"
}

@test "building in place leaves git nothing to report" {
    needs_clone
    assert_equal "$(as_user git -C ../source status --porcelain)" ""
}

@test "the scripts still build after a build in place, and leave that alone" {
    needs_clone
    as_user bash -c 'source ../source/scripts/common.sh; configure_tree other'
    as_user make -s -C ../source/build/other tool/base/error.o
    [[ -f ../source/build/other/tool/base/error.o ]]
    assert_counts as_user ../source/irgrind run
}

@test "the scripts configure again once packages have come, and only then" {
    needs_clone
    local tree=../source/build/early
    local configure=(bash -c 'source ../source/scripts/common.sh; configure_tree early')
    as_user env ac_cv_path_BATS= "${configure[@]}"
    as_user "${configure[@]}"
    grep -qx 'BATS = ' $tree/Makefile
    touch -r /var/lib/dpkg/status -d '-1 minute' $tree/options
    as_user "${configure[@]}"
    grep -qx 'BATS = .*/bats' $tree/Makefile
}

@test "the GitHub Action builds irgrind, unless the cache brought it" {
    needs_clone
    as_user git clone -q ../origin.git action
    local step=(as_user env CFLAGS=-O0 MAKEFLAGS=PLUGIN_CFLAGS=-O0 PREFIX="$PWD/prefix"
        GITHUB_PATH="$PWD/path" GITHUB_OUTPUT="$PWD/outputs" action/scripts/action/step install)
    "${step[@]}"
    "${step[@]}"
    assert_equal "$(<outputs)" built=true
    rm -r action
    assert_counts as_user "$(head -n 1 path)/irgrind" run
}

@test "install-link makes plain valgrind work, and uninstall removes everything" {
    needs_clone
    needs_overlay
    run -1 as_user valgrind --tool=irgrind true
    make -s -C ../source install-link
    assert_counts as_user valgrind --tool=irgrind
    assert_equal "$(find ../.local ../source ! -user nobody)" ""

    make -s -C ../source uninstall
    assert_equal "$(find ../.local ! -type d -o -name '*irgrind*')" ""
    assert_equal "$(find /usr/libexec/valgrind -name 'irgrind*')" ""
    as_user make -s -C ../source install
}

@test "with the source deleted, the installation does its job" {
    needs_clone
    rm -r ../source
    assert_main_job
    assert_header_found PKG_CONFIG_PATH="$USER_HOME/.local/share/pkgconfig"
}

@test "a prefix can be moved" {
    needs_clone
    as_user mv ../.local moved
    assert_counts as_user moved/bin/irgrind run
    assert_counts as_user moved/bin/irgrind shim -- valgrind --tool=callgrind
}
