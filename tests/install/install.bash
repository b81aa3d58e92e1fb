# Loaded by the tests that scripts/check-install runs, as root.
# shellcheck shell=bash disable=SC2034

PATH=/usr/bin:/bin:/usr/sbin:/sbin
PACKAGES=$ROOT/build/package

# The user nobody cannot reach the folders of bats.
make_home() {
    USER_HOME=$(mktemp -d)
    export USER_HOME
    chown nobody: "$USER_HOME"
}

teardown_file() {
    cd / && rm -rf "$USER_HOME"
}

setup() {
    cd "$USER_HOME" || return
    cd "$(as_user mktemp -d -p "$USER_HOME")" || return
}

as_user() {
    setpriv --reuid=nobody --regid=nogroup --clear-groups \
        env -i HOME="$USER_HOME" PATH="$USER_HOME/.local/bin:/usr/bin:/bin" "$@"
}

needs_overlay() {
    [[ ${IRGRIND_OVERLAY-} ]] || skip "it would change /usr"
}

# Builds ./paper, whose count is worked out in its source.
build_paper() {
    gcc -g -nostdlib -static -o paper "$PROGRAMS/paper.S"
    PAPER_TOTAL=$((13 + 41 + 24 + 2 + 23 + 527))
}

# assert_counts COMMAND...: the command, given Valgrind's options and a program, runs irgrind.
assert_counts() {
    build_paper
    rm -f out
    assert_equal "$("$@" -q --callgrind-out-file=out ./paper 2>&1)" ""
    grep -q '^creator: irgrind' out
    grep -qx "totals: $PAPER_TOTAL" out
}

# Uses everything that depends on where the files are installed.
assert_main_job() {
    assert_counts as_user irgrind shim -- valgrind --tool=callgrind
    assert_counts as_user irgrind run
    assert_contains "$(as_user irgrind_annotate --auto=no --show-percs=no out)" \
        "$PAPER_TOTAL  PROGRAM TOTALS"
    assert_contains "$(as_user irgrind report --view=html out)" countdown

    echo 'benchmarks: [{name: paper, command: ./paper}]' >irgrind.yml
    as_user irgrind bench -o base
    echo "benchmarks: [{name: paper, command: ./paper, max: $((PAPER_TOTAL - 1))}]" >irgrind.yml
    as_user irgrind bench -o candidate
    as_user irgrind gate base base
    run -1 as_user irgrind gate base candidate

    as_user irgrind run -q --callgrind-out-file=python.out /usr/bin/python3 -c 'import irgrind; irgrind.dump("hello")'
    grep -q '^desc: Trigger: .*hello' python.out.1

    assert_contains "$(as_user irgrind doctor)" "ok    counting"
    assert_contains "$(as_user man irgrind-gate)" --against
    assert_contains "$(as_user man irgrind_annotate)" --inclusive
}

# assert_header_found [VARIABLE=VALUE]: a program finds irgrind.h through pkg-config.
assert_header_found() {
    local flags
    read -ra flags < <(as_user env "$@" pkg-config --cflags irgrind)
    printf '#include <irgrind.h>\nint main(void) { IRGRIND_DUMP("hello"); return 0; }\n' >marked.c
    as_user gcc "${flags[@]}" -o marked marked.c
    as_user irgrind run -q --callgrind-out-file=marked.out ./marked
    grep -q '^desc: Trigger: .*hello' marked.out.1
}
