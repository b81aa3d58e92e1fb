#!/usr/bin/env bats
load ../common

@test "every command has help with examples" {
    local command commands
    commands=$(irgrind --help | sed -n 's/^  \([a-z]*\) .*/\1/p')
    assert_contains "$commands" run
    for command in $commands; do
        run -0 irgrind "$command" --help
        assert_contains "$output" "Usage: irgrind $command"
        assert_contains "$output" "Examples:"
    done
}

@test "an unknown command is an error" {
    run -2 irgrind frobnicate
    assert_contains "$output" "unknown command 'frobnicate'"
    run -2 irgrind anotate
    assert_contains "$output" "did you mean 'annotate'?"
}

@test "the ending of -o implies a format, unless one is given" {
    printf 'events: Ir\nfn=f\n1 7\n' >a
    irgrind diff -o diff.json a a
    assert_equal "$(jq .total.base diff.json)" 7
    irgrind report -o report.json a
    assert_equal "$(jq .total report.json)" 7
    irgrind diff --format=text -o diff.json a a
    assert_equal "$(<diff.json)" "$(irgrind diff a a)"
    local results=$ROOT/tests/released/0.1.0/results.json
    run -2 irgrind gate -o gate.xml "$results" "$results" # one of them is an error
    grep -q '<testsuite' gate.xml
}

@test "run says how to name the profile" {
    run -2 irgrind run -o out true
    assert_contains "$output" --callgrind-out-file
}

@test "output that cannot be written is an error" {
    run -2 bash -c 'irgrind --help >/dev/full'
    assert_contains "$output" "No space left"
}

@test "a wrong option is named" {
    run -2 irgrind diff --inclusive=yes a b
    assert_contains "$output" "--inclusive takes no value"
    run -2 irgrind diff --limit=3 -xy a b
    assert_contains "$output" "unknown option -x"
    run -2 irgrind diff --exclusive=yes a b
    assert_contains "$output" "unknown option --exclusive=yes"
}

@test "what an error quotes from a file cannot act on the terminal" {
    printf '%s\n' '"\e[2J": 1' >irgrind.yml
    printf '%s\n' '{"format": 1, "fingerprint": {}, "benchmarks": [{"name": "\u001b[2J"}]}' >r.json
    printf 'events: Ir\n\e[2J\n' >bad.out
    printf 'events: \e[2J\nfn=f\n1 1\n' >odd.out
    local words
    for words in 'bench --list' 'gate r.json r.json' 'annotate bad.out' 'annotate --show=x odd.out'; do
        # shellcheck disable=SC2086
        run -2 irgrind $words
        assert_contains "$output" '\x1b[2J'
    done
}

@test "-o - is standard output" {
    printf 'events: Ir\nfn=f\n1 1\n' >a.out
    echo '{"format": 1, "fingerprint": {}, "benchmarks": [{"name": "a", "instructions": 1}]}' >r.json
    assert_contains "$(irgrind diff -o - a.out a.out)" "No function changed"
    assert_contains "$(irgrind gate -o - r.json r.json)" "Passed"
    assert_contains "$(irgrind report -o - a.out)" "Overhead"
}
