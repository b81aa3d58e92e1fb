#!/usr/bin/env bats
# Suite files and results.json as they reach us: old, saved again, damaged or huge.

load ../common

# Written by or for irgrind 0.1.0. Never edit or regenerate them.
SUITE=$ROOT/tests/released/0.1.0/irgrind.yml
RESULTS=$ROOT/tests/released/0.1.0/results.json

# resave FILE: writes saved/*, the same text as other programs store it.
resave() {
    mkdir saved
    { printf '\xef\xbb\xbf' && sed 's/$/\r/' "$1"; } >saved/notepad
    tr '\n' '\r' <"$1" >saved/mac
    { cat "$1" && printf '\x1a'; } >saved/dos
    local encoding
    for encoding in UTF-16 UTF-16BE UTF-32 WINDOWS-1252; do
        iconv -f UTF-8 -t $encoding "$1" >saved/$encoding
    done
}

is_sanitized() {
    grep -q __asan_init "$BUILD/irgrind"
}

# refused TEXT [ARGUMENTS]: irgrind, by default on irgrind.yml, fails with TEXT, within 256 MB where
# no sanitizer needs more.
refused() {
    local cap=262144
    ! is_sanitized || cap=unlimited
    run -2 bash -c "ulimit -v $cap && irgrind ${2:-bench --list}"
    assert_contains "$output" "$1"
}

@test "a released suite file is still read, however it was saved" {
    resave "$SUITE"
    local file
    for file in "$SUITE" saved/*; do
        assert_equal "$(irgrind bench --list -c "$file")" $'café spin\nparts\nbroken'
    done
}

@test "released results are still read, however they were saved" {
    jq 'del(.benchmarks[] | select(.error))' "$RESULTS" >base.json
    resave base.json
    jq -cSa . base.json | sed 's/:2001,/:2.001e3,/' >saved/reordered
    local file
    for file in saved/*; do
        irgrind gate "$file" base.json
    done

    run -2 irgrind gate base.json "$RESULTS"
    assert_contains "$output" "exited with status 3"
    jq '.benchmarks[0] |= (.instructions = 2201 | .costs |= gsub("2001"; "2201"))' base.json >more.json
    run -1 irgrind gate base.json more.json
    assert_contains "$output" "café spin"
    grep -E '\+200 .* spin' <<<"$output"
}

@test "UTF-8 with a stray byte of another encoding is refused, with the line" {
    printf 'benchmarks:\n  - name: café\n    command: "true" # na\xefve\n' >irgrind.yml
    refused 'irgrind.yml:3: the byte \xef is not UTF-8'
    printf '\xef\xbb\xbf# na\xefve\nbenchmarks: [{name: a, command: "true"}]\n' >irgrind.yml
    refused 'irgrind.yml:1: the byte \xef is not UTF-8'
    sed 's/no input/no \xefnput/' "$RESULTS" >mixed.json
    refused "mixed.json:$(grep -n 'no input' "$RESULTS" | cut -d: -f1): the byte" "gate mixed.json mixed.json"

    # With no UTF-8 in it, the file can only be Windows-1252.
    printf '# na\xefve\nbenchmarks: [{name: caf\xe9, command: "true"}]\n' >irgrind.yml
    assert_equal "$(irgrind bench --list)" café
}

@test "UTF-16 that is cut off or has half a surrogate pair is refused" {
    iconv -f UTF-8 -t UTF-16 "$SUITE" | head -c -1 >irgrind.yml
    refused "irgrind.yml: this is not text"
    { printf 'events: Ir\nfn=' | iconv -t UTF-16LE && printf '\x00\xd8\n\0001\0 \0001\0\n\0'; } >half
    refused "half: this is not text" "annotate half"
}

@test "damaged and newer results are refused with the cause" {
    local edit cause
    while IFS='|' read -r edit cause; do
        sed "$edit" "$RESULTS" >bad.json
        run -2 irgrind gate bad.json "$RESULTS"
        assert_contains "$output" "$cause"
    done <<'END'
s/"format": 1/"format": 2/|format 2 is newer
20,$d|cut short
d|the file is empty
3i<<<<<<< HEAD|merge conflict
s/: 2001,/: -2001,/|`instructions` is not a positive whole number
s/"parts"/"broken"/|'broken' occurs twice
s,"profiles/,"../,|outside the results' folder
END
}

@test "suite files beyond the limits are refused" {
    head -c 5000000 /dev/zero | tr '\0' '#' >irgrind.yml
    refused "larger than the limit"
    head -c 4000000 /dev/zero | tr '\0' '[' >irgrind.yml
    refused "nested deeper than the limit of 32"
    seq -f '- &a%g x' 2000 >irgrind.yml
    refused "more anchors than the limit"
    seq -f 'x-%g: x' 2000 >irgrind.yml
    refused "more keys than the limit"
    {
        echo 'x-0: &0 {}'
        seq 9 | awk '{ printf "x-%d: &%d {<<: [", $1, $1
                       for (i = 0; i < 50; i++) printf "*%d,", $1 - 1; print "]}" }'
        echo 'benchmarks: [*9]'
    } >irgrind.yml
    refused "expand past the limit"
    {
        printf 'setup: %01000000d\nbenchmarks:\n' 1
        seq -f '- {name: %g, command: a}' 1000
    } >irgrind.yml
    refused "expand past the limit"
    cp "$BUILD/irgrind" irgrind.yml
    truncate -s 1000 irgrind.yml
    refused "not text"
}

@test "results beyond the limits, or beyond the memory, are refused" {
    truncate -s 10G huge
    refused "huge is larger than the limit of 256 MiB" "gate huge huge"
    head -c 1M /dev/zero | tr '\0' '[' >deep
    refused "deep:1:2049: not valid JSON: maximum parsing depth" "gate deep deep"
    is_sanitized && return
    { echo '[' && yes '[],' | head -c 20M; } >wide
    refused "out of memory" "gate wide wide"
}
