#!/usr/bin/env bats
# `irgrind history`, in real repositories.
# shellcheck disable=SC2154,SC2016 # `run` sets stderr, and some text must not be expanded

load ../common
load repository
load history

# history STATUS OPTION...
history() {
    run "-$1" --separate-stderr irgrind history --store=../store "${@:2}"
}

# edit TAG FILE FILTER: of the stored commit.
edit() {
    local file
    file=../store/$(git rev-parse "$1")/$2
    jq "$3" "$file" >../edited
    mv ../edited "$file"
}

steps() {
    json '[.benchmarks[] | .steps[] | .commit + " " + .status]'
}

@test "the known steps and the drift are found, in each format, and nothing is counted twice" {
    known_history
    local before
    before=$(snapshot)
    history 0 --format=json start..
    assert_equal "$(snapshot)" "$before"
    assert_equal "$(json '.benchmarks[] | [.name, .drifted, (.metrics[0] | .name, .drift, .counts)]')" \
        '["parse",null,"instructions",0,[200001,200001,200001,null,220001,220001,210001]]
["print","steady","instructions",900,[200001,200301,200601,null,200601,200601,200901]]'
    assert_equal "$(json '.benchmarks[].steps[] | [.commit, .previous, .status, .delta, .functions[0].name]')" \
        '["slow","crept","regressed",20000,"parse"]
["fast","idle","improved",-10000,"parse"]'

    history 0
    assert_contains "$stderr" "0 of 7 commits to count"
    assert_lacks "$stderr" building
    assert_contains "$output" "$(short slow)*  220,001  steady +10.00%  parse     Make it slow"
    assert_contains "$output" "Skipped $(short broken): the build failed"
    assert_contains "$output" "add up to more than the threshold in print."
    assert_contains "$output" "200,001  200,901  +0.45%      0  +0.45%  print"
    history 0 --stored --drift --format=markdown
    assert_contains "$output" '`print (steady)`'
    assert_lacks "$output" parse
    history 0 --stored --drift --last=3
    assert_contains "$output" "no benchmark has drifted"

    # A limit needs no counting, unlike a definition.
    sed -i 's/collect: print/&, threshold: 0.1%/' irgrind.yml
    history 0 --format=json --filter=print
    assert_lacks "$stderr" building
    assert_equal "$(steps)" '["creep regressed","crept regressed","fast regressed"]'
    sed -i 's/app p,/app q,/' irgrind.yml
    history 0 --last=1
    assert_contains "$stderr" "1 of 1 commits to count"
    history 0 --stored --last=2
    assert_contains "$output" "Break at $(short fast). Its definition changed"
}

@test "an interrupted run resumes, and shards add up to the whole" {
    start_history
    change slow 110000 100000
    change slower 120000 100000
    change fast 90000 100000
    mkdir ../bin
    printf '#!/bin/sh\nif grep -q 120000 rounds.h; then touch %s; sleep 600; fi\nexec %s "$@"\n' \
        "$BATS_TEST_TMPDIR/reached" "$(command -v gcc)" >../bin/gcc
    chmod +x ../bin/gcc
    PATH=$BATS_TEST_TMPDIR/bin:$PATH irgrind history --store=../stopped start.. 2>/dev/null 3>&- &
    eventually test -f ../reached
    kill $!
    wait $! || true
    assert_equal "$(ls -A ../stopped)" "$(git rev-parse start slow | sort)"
    run -0 irgrind history --store=../stopped
    assert_contains "$output" "2 of 4 commits to count"

    irgrind history --store=../one --shard=1/2 start..
    irgrind history --store=../two --shard=2/2 start..
    assert_equal "$(ls ../two)" "$(git rev-parse slower fast | sort)"
    cp -r ../one ../store
    cp -r ../two/. ../store
    history 0 --stored --format=json
    assert_equal "$(steps)" '["slow regressed","slower regressed","fast improved"]'
}

@test "a changed fingerprint or toolchain is a break, and every metric has a series" {
    start_history
    change slow 110000 100000
    change slower 120000 100000
    irgrind history --store=../store start..slow
    CFLAGS=-O1 irgrind history --store=../store
    rm ../store/*/steps-*
    edit start results.json '.fingerprint.libc = "older"'
    edit slow counts.json '.metrics.faults = [7, null]'
    history 0 --format=json
    assert_equal "$(steps)" '["slow break","slower break","slow break","slower break"]'
    assert_equal "$(json '.benchmarks[0].metrics[] | select(.name == "faults") | [.name, .counts]')" '["faults",[null,7,null]]'
    history 0
    assert_contains "$output" "Break at $(short slow). The fingerprint changed:
    libc: older → "
    assert_contains "$output" "Break at $(short slower). They were not built alike: CFLAGS changed."
}

@test "today's benchmarks run on commits from before the suite, and a failure is tried again on request" {
    start_history
    git rm -q --cached irgrind.yml
    echo irgrind.yml >>.git/info/exclude
    change old 100000 '(__builtin_trap(), 1)'
    change new 110000 100000
    history 0 --format=json old..
    assert_equal "$(json '[.benchmarks[] | .failures, .metrics[0].counts]')" '[0,[200001,220001],1,[null,200001]]'
    history 0 --retry
    assert_contains "$stderr" "1 of 2 commits to count"
    assert_contains "$output" "print failed at 1 commit, last at $(short old)"

    echo 'metrics: {cycles: 1%}' >>irgrind.yml
    history 0 --format=json old..
    assert_equal "$(json '.benchmarks[0] | [.judged_by, .steps[].status, any(.metrics[]; .name == "cycles")]')" \
        '["steady","regressed",true]'
}

@test "a damaged, newer or oversized store and a wrong range are refused by name" {
    start_history
    history 2 --stored
    assert_contains "$stderr" "../store has no commit of the range"
    history 0 --last=1
    local counts problem
    counts=../store/$(git rev-parse start)/counts.json
    cp "$counts" ../whole
    for problem in '.format = 2:of a newer irgrind' '.metrics.instructions = [1]:`metrics` is not' \
        '.names = ["a", "a"]:`names` is not' 'del(.suite):suite' '.pad = "x" * 17000000:larger than'; do
        jq "${problem%%:*}" ../whole >"$counts"
        history 2
        assert_contains "$stderr" "$counts"
        assert_contains "$stderr" "${problem#*:}"
    done
    history 2 start...main
    assert_contains "$stderr" "a range is A..B"
    history 2 --shard=1/2
    assert_contains "$stderr" "--shard needs a range"
}

@test "the page has a chart for each benchmark, and a step opens its explanation" {
    needs chromium
    known_history
    git commit -q --amend -m '</script><img src=x>'
    history 0 -o ../history.html start..
    cd ..
    PYTHONDONTWRITEBYTECODE=1 /usr/bin/python3 "$BATS_TEST_DIRNAME/report/history_page_test.py"
}
