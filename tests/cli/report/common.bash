# What the tests of `irgrind report` share.
# shellcheck shell=bash

HELPERS=$ROOT/tests/cli/report
export COLUMNS=100 PYTHONDONTWRITEBYTECODE=1

# make_profile [stacks|graph|flat]: a profile of the stacks on standard input.
make_profile() {
    python3 "$HELPERS/make_profile.py" "$@"
}

# Two callers reach `leaf` through `shared`. Edges alone cannot tell that `cheap` spends its time in
# `shared` itself, and `dear` in `leaf`. The total is 1,000.
example() {
    make_profile "$@" <<'END'
app|main 20
app|main|cheap 30
app|main|cheap|shared 190 2
app|main|cheap|shared|libm.so^leaf 10 2
app|main|dear 50
app|main|dear|shared 10 4
app|main|dear|shared|libm.so^leaf 590 8
worker|serve 40
worker|serve|libm.so^leaf 60 3
END
}

# Names that are markup, formulas, separators, terminal commands or not UTF-8. The total is 255.
hostile_example() {
    printf '%b\n' 'app|main|</script><script>alert(1)</script> 128' \
        'app|main|<img src=x onerror=alert(2)> 64' 'app|main|operator<<(a&, b) 32' \
        'app|main|<[u8; 4]>::f 16' '=cmd()|=SUM(A1) 8' 'app|main|caf\xe9 4' \
        'app|main|\x1b[2Jx\ty 2' 'app|main|]]><!-- 1' | make_profile
}

# adds_up TOTAL [OPTION...] PROFILE...
adds_up() {
    python3 "$HELPERS/totals.py" "$@"
}

# assert_report [OPTION...] PROFILE...: the report is what standard input holds.
assert_report() {
    irgrind report "$@" >actual </dev/null
    diff -u - actual
}
