# Loaded after common by the tests of harnesses. Their programs call tests/programs/frameworks/work.c.
# shellcheck shell=bash disable=SC2034

FRAMEWORKS=$PROGRAMS/frameworks

# work ROUNDS: makes work.o, whose checksum runs that many rounds.
work() {
    gcc -c -DROUNDS="$1" -o work.o "$FRAMEWORKS/work.c"
}

# suite HARNESS COMMAND [LINE...]: one benchmark, b, with the lines as further keys.
suite() {
    printf '%s\n' 'benchmarks:' '  - name: b' "    harness: $1" "    command: $2" >irgrind.yml
    shift 2
    ((!$#)) || printf '    %s\n' "$@" >>irgrind.yml
}

# names FOLDER
names() {
    jq -r '[.benchmarks[].name] | join(" ")' "$1/results.json"
}

# field FOLDER NAME KEY
field() {
    jq -r --arg name "$2" ".benchmarks[] | select(.name == \$name) | .$3" "$1/results.json"
}

# assert_count FOLDER NAME WORK OVERHEAD: the case counts its work, and at most that much more.
assert_count() {
    local count
    count=$(field "$1" "$2" instructions)
    ((count >= $3 && count <= $3 + $4)) || fail "$2 counts $count, not $3 and at most $4 more"
}

# assert_only_regression BASE CANDIDATE NAME [FUNCTION]: by about 10%, and the rest are unchanged.
assert_only_regression() {
    run -1 irgrind gate --format=json:gate.json "$1" "$2"
    assert_equal "$(jq -c '[.benchmarks[] | select(.status != "unchanged") |
        [.name, .status, (.delta / .base * 100 | round), .functions[0].name]]' gate.json)" \
        "$(jq -nc --arg name "$3" --arg function "${4-}" \
            '[[$name, "regressed", 10, ($function | select(. != "")) // null]]')"
}

# assert_near ACTUAL EXPECTED PERCENT
assert_near() {
    (($1 * 100 >= $2 * (100 - $3) && $1 * 100 <= $2 * (100 + $3))) || fail "$1 is not within $3% of $2"
}

# assert_script_regression BASE CANDIDATE NAME FUNCTION: by about 10%, while the rest pass.
assert_script_regression() {
    run -1 irgrind gate --format=json:gate.json "$1" "$2"
    assert_equal "$(jq -r '.benchmarks[] | select(.status != "unchanged" and .status != "within") |
        "\(.name) \(.status) \(.percent > 9 and .percent < 11) \(.functions[0].name)"' gate.json)" "$3 regressed true $4"
}
