#!/usr/bin/env bats
# The .deb is built from the tarball, with DESTDIR and Debian's hardening flags.
load ../common
load install

DEB=("$PACKAGES"/irgrind_*.deb)

setup_file() {
    make_home
    [[ ! ${IRGRIND_OVERLAY-} ]] || quiet_dpkg --install "${DEB[0]}"
}

# Neither triggers nor the log stay inside the overlay. Slim images leave out the manual.
quiet_dpkg() {
    dpkg --no-triggers --log=/dev/null --path-include='/usr/share/*' "$@"
}

@test "the command is hardened" {
    dpkg-deb --extract "${DEB[0]}" .
    run -0 readelf --wide --dynamic --dyn-syms --program-headers usr/bin/irgrind
    local mark
    for mark in 'NOW PIE' GNU_RELRO __stack_chk_fail __fprintf_chk; do
        assert_contains "$output" "$mark"
    done
}

@test "with the source deleted, the package does its job, also as plain valgrind" {
    needs_overlay
    mount -t tmpfs nothing "$PACKAGES/tree"
    assert_main_job
    assert_counts as_user valgrind --tool=irgrind
    assert_header_found
    assert_equal "$(dpkg --verify irgrind)" ""
    [[ -s /usr/share/bash-completion/completions/irgrind ]]
    [[ -s /usr/share/zsh/vendor-completions/_irgrind ]]
}

# upgraded COMMAND...: runs it with the newest Valgrind's launcher and folder in place of Debian's.
upgraded() {
    # shellcheck disable=SC2016 # for the inner shell
    unshare --mount sh -euc 'mount --bind "$0/bin/valgrind" /usr/bin/valgrind.bin
        mount --bind tools /usr/libexec/valgrind
        exec "$@"' "$NEWEST_VALGRIND/.." "$@"
}

@test "after Valgrind is upgraded, the counts stay and doctor tells" {
    needs_overlay
    [[ -d $NEWEST_VALGRIND ]] || skip "there is no newer Valgrind"
    cp -rs "$NEWEST_VALGRIND/../libexec/valgrind" tools
    cp -P /usr/libexec/valgrind/irgrind-* tools
    echo 'benchmarks: [{name: linked, command: /bin/true}]' >irgrind.yml
    irgrind bench -o before
    upgraded irgrind bench -o after
    upgraded irgrind gate before after
    assert_equal "$(grep '"instructions"' after/results.json)" \
        "$(grep '"instructions"' before/results.json)"

    assert_counts upgraded irgrind shim -- valgrind --tool=callgrind
    # The new launcher would look in the folder that it was built for.
    run -0 upgraded env VALGRIND_LIB=/usr/libexec/valgrind valgrind -q --tool=irgrind /bin/true
    assert_equal "$output" ""
    run -0 upgraded irgrind doctor
    [[ $output == *"note  Valgrind "*"is now version"*"ok    counting"* ]]
}

@test "removing the package leaves nothing" {
    needs_overlay
    quiet_dpkg --remove irgrind
    assert_equal "$(find /usr/{bin,include,libexec} /usr/share/{doc,man} -name '*irgrind*')" ""
    as_user valgrind -q --tool=none true
}
