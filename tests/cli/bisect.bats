#!/usr/bin/env bats
# `irgrind bisect`, in real repositories.
# shellcheck disable=SC2154 # `run` sets stderr

load ../common
load repository
load history

@test "each benchmark's first bad commit is found, past one that does not build" {
    known_history
    echo 'not committed' >notes
    local before
    before=$(snapshot)
    run -1 --separate-stderr irgrind bisect --format=json start
    assert_equal "$(json '.found[] | [.commit, .previous, .skipped, (.benchmarks[] | .name, .delta, .spread, .functions[0].name)]')" \
        '["crept","creep",[],"print",600,true,"print"]
["slow","crept",["broken"],"parse",20000,false,"parse"]'
    assert_equal "$(json '[.tried[] | select(.error) | .commit]')" '["broken"]'
    assert_equal "$(snapshot)" "$before"

    run -1 --separate-stderr irgrind bisect start idle
    assert_contains "$output" "$(short slow) Make it slow"
    assert_contains "$output" "It may as well be $(short broken), which could not be counted"
    assert_contains "$output" "+20,000 instructions (+10.00%) is over the threshold of 0.2%."
    assert_contains "$output" "spread over several commits. This one adds +0.15%, and takes it to +0.30%"
    assert_contains "$output" "First over a limit: $(short crept), $(short slow) or a skipped commit before it"
}

@test "it halves the range, follows first parents and points out later growth" {
    start_history
    local i
    for i in {1..9}; do change "before$i" 100000 100000; done
    git checkout -q -b side
    change inner 120000 100000
    git checkout -q main
    git merge -q --no-ff -m Merge side
    for i in {1..6}; do change "after$i" 132000 100000; done
    run -1 --separate-stderr irgrind bisect --filter=parse start
    assert_contains "$output" "First over a limit: $(short after1~)"
    assert_contains "$output" "It is a merge."
    assert_contains "$output" "Later commits add another +10.00%, for +32.00% in all."
    assert_contains "$output" "Tried 6 of the 17 commits"
}

@test "a function's limit holds from where it exists, and a budget from where it is passed" {
    start_history
    change more 100100 100000
    change most 100100 100100
    sed -i 's/collect: parse/&, functions: {parse: 100}/; s/collect: print/&, max: 1000/' irgrind.yml
    run -1 --separate-stderr irgrind bisect --format=json start
    assert_equal "$(json '[.found[] | .commit, .benchmarks[].name]')" '["more","parse"]'
}

@test "no regression is status 0, and what cannot be judged is an error" {
    start_history
    change fast 90000 100000
    run -0 --separate-stderr irgrind bisect start
    assert_contains "$output" "No benchmark is over its limits"
    run -2 irgrind bisect fast start
    assert_contains "$output" "$(short fast) is no ancestor of $(short start)"
    run -2 irgrind bisect HEAD
    assert_contains "$output" "HEAD and HEAD are the same commit"

    change broken nonsense 1
    run -2 irgrind bisect start
    assert_contains "$output" "the working tree: the build failed"
    change mended 90000 100000
    run -2 irgrind bisect broken
    assert_contains "$output" "the good commit, $(short broken), cannot be counted: the build failed"

    change failing 90000 '(__builtin_trap(), 1)'
    run -2 --separate-stderr irgrind bisect mended
    assert_contains "$output" "print was not counted at the bad commit"
}

@test "a commit that runs another's product is skipped" {
    start_history
    local out=$BATS_TEST_TMPDIR/out
    mkdir "$out"
    suite "build: test -f $out/app || gcc -static -include rounds.h -o $out/app app.c; cp $out/app ." \
        'benchmarks: [{name: parse, command: ./app}]'
    change outside 100000 1
    change slow 200000 1
    run -2 irgrind bisect outside
    assert_contains "$output" "ran a copy of $out/app, which only another revision's build made"
}

@test "a format that the command lacks is refused" {
    run -2 irgrind bisect --format=html HEAD
    assert_contains "$output" "--format takes text, markdown or json, not 'html'"
    run -2 irgrind history --format=junit
    assert_contains "$output" "not 'junit'"
}
