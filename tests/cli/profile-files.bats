#!/usr/bin/env bats
# Profiles as they come: packed, re-saved, cut off, foreign, or beyond the limits.
# shellcheck disable=SC2154 # bats sets stderr

load ../common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    sed 's/main$/mäin𝄞/' "$ROOT/tests/fuzz/corpus/profile/stacks" >clean
}

# page [FILE]: all that annotate says of a profile, but for its path.
page() {
    irgrind annotate --tree=both --blocks "${1:--}" | sed 2d
}

# reads_as_clean: standard input gives the page of the clean file, from a pipe and from a file.
reads_as_clean() {
    local expected
    expected=$(page clean)
    assert_contains "$expected" "60 (100.0%)  PROGRAM TOTALS"
    assert_equal "$(tee variant | page)" "$expected"
    assert_equal "$(page variant)" "$expected"
}

# refuses PART [FILE]: one line of message, status 2, and at most 200 MB of memory.
refuses() {
    local cap='ulimit -v 200000'
    grep -q __asan_init "$BUILD/irgrind" && cap='export ASAN_OPTIONS=hard_rss_limit_mb=600'
    run -2 --separate-stderr bash -c "$cap; exec timeout 60 irgrind annotate \"\$0\"" "${2:--}"
    assert_equal "$output" ""
    assert_equal "${#stderr_lines[@]}" 1
    assert_contains "$stderr" "$1"
}

# refuses_text PART LINE...
refuses_text() {
    printf '%s\n' "${@:2}" | refuses "$1"
}

@test "gzip, also in several members" {
    gzip <clean | reads_as_clean
    { head -n 9 clean | gzip && tail -n +10 clean | gzip; } | reads_as_clean
    gzip <clean | head -c -5 | refuses "cut off"
    { gzip <clean | head -c -8 && echo 'wrong sum'; } | refuses "gzip data is damaged"
}

@test "zstd" {
    needs zstd
    grep -q 'define HAVE_ZSTD' "$BUILD/config.h" || skip "built without zstd"
    zstd <clean | reads_as_clean
    zstd <clean | head -c -5 | refuses "cut off"
}

@test "other line ends, byte order marks and UTF-16" {
    sed 's/$/\r/' clean | reads_as_clean
    tr '\n' '\r' <clean | reads_as_clean
    head -c -1 clean | reads_as_clean
    { printf '\xef\xbb\xbf' && cat clean; } | reads_as_clean
    local encoding
    for encoding in UTF-16LE UTF-16BE; do
        iconv -f UTF-8 -t $encoding clean | reads_as_clean
        { printf '\xef\xbb\xbf' && sed 's/$/\r/' clean; } | iconv -f UTF-8 -t $encoding | gzip |
            reads_as_clean
    done
}

@test "lines and characters may straddle the reader's buffers" {
    local name
    name=$(printf 'x𝄞%.0s' {1..40000})
    printf 'events: Ir\r\nfl=a\r\nfn=%s\r\n1 7\r\n' "$name" | iconv -f UTF-8 -t UTF-16 >wide
    assert_contains "$(irgrind annotate wide)" "7 (100.0%)  a:$name"$'\n'
}

@test "derived events change nothing" {
    sed 's/^events:/event: Ir : Instructions\nevent: Twice = 2 Ir : Two\n&/' clean | reads_as_clean
}

@test "names that are not UTF-8 pass unchanged" {
    printf 'events: Ir\nfl=caf\xe9.c\nfn=\xff\n1 7\n' >latin
    printf 'found\n' >$'caf\xe9.c'
    irgrind annotate latin >out
    LC_ALL=C grep -qF $'7 (100.0%)  caf\xe9.c:\xff' out
    grep -qaF '7 (100.0%)  found' out
}

@test "Xdebug 3" {
    printf '%s\n' 'version: 1' 'creator: xdebug 3.2.0 (PHP 8.2.7)' 'cmd: a.php' 'part: 1' \
        'positions: line' '' 'events: Time_(10ns) Memory_(bytes)' '' 'fl=(1) php:internal' \
        'fn=(1) php::f' '2 30 -64' '' 'fl=(2) a.php' 'fn=(2) {main}' '1 70 96' 'cfl=(1)' 'cfn=(1)' \
        'calls=1 0 0' '2 30 -64' '' 'summary: 100 32' >xdebug
    run -0 irgrind annotate --show='Memory_(bytes)' --sort='Time_(10ns):100' --show-percs=no xdebug
    assert_contains "$output" $'96  a.php:{main}\n           -64  php:internal:php::f\n'
    sed '$d' xdebug | refuses "cut off"
}

@test "a profile that is cut off anywhere is refused" {
    local size status
    size=$(wc -c <clean)
    for ((size -= 2; size > 0; size -= 7)); do
        head -c $size clean >short
        irgrind annotate short >out 2>&1 && status=0 || status=$?
        assert_equal "$size bytes: $status" "$size bytes: 2"
    done
    sed '$d' clean | refuses "cut off: its \`totals:\` line is missing"
    head -c -2 clean | refuses "add up to 60, but its \`totals:\` line says 6"
    sed 's/irgrind-0.1.0/callgrind-3.19.0/; $d' clean | refuses "cut off"
    sed '$d' "$ROOT/tests/fuzz/corpus/profile/cachegrind" | refuses "cut off"
    refuses_text "cut off" 'events: Ir' 'fn=f' 'cfn=g' 'calls=1 0'
}

@test "what is no profile is named for what it is" {
    : >empty
    refuses "empty: the file is empty: the run was probably killed or called exec" empty
    refuses ".: it is a folder" .
    refuses "gone: cannot open: No such file" gone
    refuses "binary" "$BUILD/irgrind"
    printf '\xfd7zXZ\0' | refuses "packed with xz"
    refuses_text "-:1: this is a report by perf" "# Samples: 1K of event 'cycles'" '  29.86%  app'
    refuses_text "this is JSON" '{"version": 1}'
    refuses_text "this is Valgrind's log" '==12== I   refs: 5'
    irgrind annotate clean | refuses "a table that annotate printed"
    refuses_text "-:1: \`Dear \x1b[2J\` comes before any \`events:\`" $'Dear \e[2J'
}

@test "a bad line is named with its number and cause" {
    refuses_text "-:2: costs come before any \`fn=\`" 'events: Ir' '1 1'
    refuses_text "-:3: more costs than the 1" 'events: Ir' 'fn=f' '1 1 1'
    refuses_text "-:3: '1.5' is not a cost" 'events: Ir' 'fn=f' '1 1.5'
    refuses_text "-:3: '+x' is not a position" 'events: Ir' 'fn=f' '+x 1'
    refuses_text "-:2: function id (3) is used before" 'events: Ir' 'fn=(3)'
    refuses_text "-:3: \`calls=\` needs" 'events: Ir' 'fn=f' 'calls=1 0'
    refuses_text "-:5: the line after \`calls=\`" 'events: Ir' 'fn=f' 'cfn=g' 'calls=1 0' 'fn=g'
    refuses_text "-:2: \`oops\` is not a line" 'events: Ir' 'oops'
    refuses_text "-:1: the event Ir is listed twice" 'events: Ir Ir'
    sed 's/^#:node 1 2/#:node 5 2/' clean | refuses "-:46: an extension line"
}

@test "a newer format is refused" {
    sed 's/^version: 1/version: 2/' clean | refuses "format version 2"
    sed 's/^#:irgrind 1/#:irgrind 3/' clean | refuses "a newer irgrind wrote this profile"
    sed 's/^#:record/#:novelty 1 2\n&/' clean | reads_as_clean
}

@test "limits: sums, events and ids" {
    refuses_text "more than 63 bits" 'events: Ir' 'fn=f' '1 9223372036854775807' '1 1'
    refuses_text "below 2^63" 'events: Ir' 'fn=f' '1 18446744073709551616'
    refuses_text "limit of 128" "events: $(echo E{0..128})"
    printf '%s\n' "events: $(echo E{1..128})" 'fn=(18446744073709551615) f' "1 $(echo {1..128})" >most
    assert_contains "$(irgrind annotate --show=E128 most)" "128 (100.0%)  :f"
}

@test "limits: endless lines, and what expands without end" {
    tr '\0' x </dev/zero | refuses "line 1 is longer than the limit of 16 MiB"
    refuses "NUL bytes" /dev/zero
    local id
    {
        printf 'events: Ir\nfn=(0) f\n'
        for id in {1..60}; do echo "fn=($id) ($((id - 1)))'($((id - 1)))"; done
    } | refuses "names expand more than 1000-fold"
    needs zstd
    grep -q 'define HAVE_ZSTD' "$BUILD/config.h" || skip "built without zstd"
    yes "# $(echo {1..20})" | head -c 200M | zstd >bomb
    refuses "expands more than 500-fold" bomb
}

@test "a long read shows progress on a terminal, and only there" {
    needs script
    { printf 'events: Ir\nfn=f\n' && yes '1 1                           ' | head -n 900000; } >long
    TERM=xterm script -qec 'irgrind annotate long >out' /dev/null >screen
    assert_contains "$(<screen)" "Reading long: 24 MB (87%)"
    [[ $(<screen) == *$'\r\e[K' ]]
    assert_contains "$(<out)" "900,000 (100.0%)"
    assert_equal "$(irgrind annotate long 2>&1 >/dev/null)" ""
}

@test "CodSpeed's inlined frames count toward the function that holds them" {
    printf '%s\n' 'events: Ir' fl=a.c fn=outer '3 10' 'cfni=(anonymous namespace)::f()' '8 15' \
        'cfni=???' '4 5' >codspeed
    run -0 irgrind annotate --auto=no codspeed
    assert_contains "$output" "30 (100.0%)  a.c:outer"
}

@test "a symbol that would overflow the demangler's stack stays mangled" {
    local count symbol
    for count in 23000 400000; do
        symbol=_Z1f$(head -c $count /dev/zero | tr '\0' P)i
        printf '%s\n' 'events: Ir' "fn=$symbol" '1 1' >deep
        run -0 irgrind annotate --auto=no deep
        assert_contains "$output" "$symbol"
    done
}
