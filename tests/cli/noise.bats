#!/usr/bin/env bats

load ../common
load subject

@test "a pinned benchmark is repeatable, and the project is left alone" {
    suite 'name: a, command: ./subject random once made, warmup: true'
    run -0 irgrind noise --runs=3
    assert_contains "$output" "a: repeatable"
    assert_equal "$(ls -A)" $'irgrind.yml\nsubject'
}

@test "noise is traced to its function and its cause" {
    suite 'name: entropy, command: ./subject random, collect: spin, deterministic: no-entropy' \
        'name: environment, command: ./subject describe, isolate: no-environment' \
        'name: directory, command: ./subject describe, isolate: no-directory' \
        'name: loud, command: ./subject describe, isolate: no-stdout' \
        'name: cache, command: ./subject spin 1 once cache, collect: spin'
    run -1 --separate-stderr irgrind noise --runs=5 --format=json
    mkdir out
    echo "$output" >out/results.json
    assert_equal "$(result entropy '.functions == [{name: "spin", delta: (.max - .min)}]')" true
    local name
    for name in entropy environment directory; do
        assert_equal "$(result $name .remedy)" "turn on the lever: $name"
    done
    assert_equal "$(result cache '.counts | @csv')" 10004,3,3,3,3
    assert_contains "$(result cache .remedy)" "warmup: true"
}

@test "a failure outranks noise" {
    suite 'name: a, command: ./subject spin 1 once made, collect: spin' \
        'name: b, command: ./subject fail why'
    run -2 irgrind noise --runs=2 --in-place
    assert_contains "$output" "a: noisy, spread 10,001"
    assert_contains "$output" "+10,001  spin"
    assert_contains "$output" $'b: exited with status 3\n    why'
    [[ -f made ]]
}
