#!/usr/bin/env bats
# The rules of the gate, on made-up results.

load ../common
load results

# outcomes STATUS OPTION...: gates b against a, and prints NAME:OUTCOME for each benchmark.
outcomes() {
    local status=0
    irgrind gate --format=json -o gate.json "${@:2}" a b || status=$?
    assert_equal "$status" "$1" &&
        jq -r '[.benchmarks[] | "\(.name):\(.status)"] | join(" ")' gate.json
}

@test "a threshold is the last count that passes, either way" {
    results a 'name: ("a", "b", "c", "d", "e", "f", "g"), instructions: 100000'
    results b 'name: "a", instructions: 100200' 'name: "b", instructions: 100201' \
        'name: "c", instructions: 99800' 'name: "d", instructions: 99799' \
        'name: "e", instructions: 100007, threshold: "7"' \
        'name: "f", instructions: 100001, threshold: "0%"' 'name: "g", instructions: 100000'
    assert_equal "$(outcomes 1)" \
        "b:regressed f:regressed d:improved a:within c:within e:within g:unchanged"
}

@test "counts past 2^53 are exact" {
    results a 'name: "a", instructions: 1, threshold: "0"'
    cp -r a b
    sed -i 's/"instructions": 1/"instructions": 9000000000000000000/' a/results.json
    sed -i 's/"instructions": 1/"instructions": 9000000000000000001/' b/results.json
    run -1 irgrind gate a b
    assert_contains "$output" "+1 instructions"
}

@test "the candidate's limits hold, and the report says so although it passes" {
    results a 'name: "a", instructions: 1000, threshold: "1%", max: 1010'
    results b 'name: "a", instructions: 1040, threshold: "5%"'
    run -0 irgrind gate a b
    assert_contains "$output" \
        "a: Limits changed; using the candidate's: threshold 5% (the base's: threshold 1%, max 1,010)."
}

@test "a budget holds when nothing changed, for a new benchmark, for every seed, and despite --accept" {
    results a 'name: ("a", "at"), instructions: 1000' 'name: "seeds", instructions: 9, counts: [9, 9, 1000]'
    results b 'name: ("a", "new"), instructions: 1000, max: 999' 'name: "at", instructions: 1000, max: 1000' \
        'name: "seeds", instructions: 9, counts: [9, 9, 1000], max: 999'
    assert_equal "$(outcomes 1 --accept='*')" "a:regressed new:regressed seeds:regressed at:unchanged"
}

@test "a function's limit holds when the total hides its growth" {
    results a 'name: "a", instructions: 1000, costs: "0:600:1000:1 1:100:200:1 2:200:200:1 3:100:100:1"'
    results b 'name: "a", instructions: 1000, costs: "0:579:1000:1 1:100:211:1 2:210:210:1 3:111:111:1",
               functions: {"hash_*": "5%"}'
    run -1 irgrind gate a b
    assert_contains "$output" "hash_a and its callees: +11 (+5.50%) is over the limit of 5% for hash_*."
    assert_lacks "$output" "hash_b and its callees"
    run -2 irgrind gate --rename=hash=digest a b
    assert_contains "$output" "The limit for hash_* matches no function."
    edit a 'del(.benchmarks[0].costs)'
    run -2 irgrind gate a b
    assert_contains "$output" "a side has no function costs"
}

@test "--accept takes a name, its labels or a glob, and nothing else" {
    results a 'name: ("p", "p/x", "pq", "r1"), instructions: 100'
    results b 'name: ("p", "p/x", "pq", "r1"), instructions: 200'
    assert_equal "$(outcomes 1 --accept=p --accept='r?')" "pq:regressed p:accepted p/x:accepted r1:accepted"
    run -0 irgrind gate --accept='p*' --accept=r1 --accept=typo a b
    assert_contains "$output" "--accept=typo names none of these benchmarks."
}

@test "a missing benchmark is an error unless allowed, and a new one is listed" {
    results a 'name: ("kept", "gone"), instructions: 100'
    results b 'name: ("kept", "fresh"), instructions: 100'
    assert_equal "$(outcomes 2)" "gone:error fresh:new kept:unchanged"
    assert_equal "$(outcomes 0 --allow-missing)" "fresh:new gone:missing kept:unchanged"
    edit b '.benchmarks = []'
    run -2 irgrind gate --allow-missing a b
    assert_contains "$output" "no benchmarks"
}

@test "a failed measurement is never a pass, but a repair can be accepted" {
    results a 'name: "a", instructions: 100'
    results b 'name: "a", instructions: null, error: "exited with status 3\nout of cheese"'
    run -2 irgrind gate --accept=a --allow-missing --allow-mismatch a b
    assert_contains "$output" $'The candidate failed: exited with status 3\n    out of cheese'
    run -2 irgrind gate b b
    run -2 irgrind gate b a
    assert_contains "$output" "The base failed"
    run -0 irgrind gate --accept=a b a
}

@test "damaged costs are an error" {
    results a 'name: "a", instructions: 100, costs: "0:100:100:1"'
    results b 'name: "a", instructions: 50, costs: "9:50:50:1"'
    run -2 irgrind gate a b
    assert_contains "$output" "are damaged"
}

@test "costs are found whatever the layout, and only where they belong" {
    results a 'name: "a", instructions: 100, costs: "0:40:100:1 3:60:60:1"'
    results b 'name: "a", later: {costs: "1:130:130:1"}, instructions: 130, costs: "0:40:130:1 3:90:90:1"'
    jq -c . a/results.json >compact.json
    run -1 irgrind gate compact.json b
    assert_contains "$output" "+30  +50.00%      1  lex (a.c)"
}

@test "each part of the fingerprint must agree, unless that is waived" {
    results a 'name: "a", instructions: 100'
    local key
    for key in irgrind valgrind architecture cpu libc levers; do
        results b 'name: "a", instructions: 100'
        edit b ".fingerprint.$key = \"other\""
        run -2 irgrind gate a b
        assert_contains "$output" "They differ in $key:"
        assert_contains "$output" "candidate: other"
        run -0 irgrind gate --allow-mismatch a b
        assert_contains "$output" "They differ in $key:"
    done
    results b 'name: "a", instructions: 100, levers: "no"'
    run -2 irgrind gate a b
    assert_contains "$output" "They differ in levers for a:"
}

@test "an unpinned count is shown beside the verdict" {
    results a 'name: "a", instructions: 100, exact: false, reasons: ["a timer signal"]'
    results b 'name: "a", instructions: 100'
    run -0 irgrind gate --format=markdown:gate.md --format=json:gate.json a b
    assert_equal "$output" $'Passed: 1 unchanged (not pinned)\nNot pinned in a: a timer signal'
    assert_equal "$(head -n 1 gate.md)" "## Passed: 1 unchanged (not pinned)"
    jq -e '.exact == false and .benchmarks[0].inexact_reasons == ["a timer signal"]' gate.json
    edit a '.benchmarks[0].outside_reasons = ["a timer signal"]'
    run -0 irgrind gate a b
    assert_contains "$output" "a timer signal (outside the counted region)"
}

@test "seeds are compared one by one, and what the seeds alone move passes" {
    results a 'name: ("drawn", "slower", "erratic"), instructions: 1000, counts: [1000, 1040, 1020]' \
        'name: "outlier", instructions: 1000, counts: [1000, 1000, 1000]'
    results b 'name: "drawn", instructions: 1040, counts: [1040, 1080, 1000]' \
        'name: "slower", instructions: 1041, counts: [1041, 1081, 1070]' \
        'name: "erratic", instructions: 1100, counts: [1100, 9000, 1000, 5]' \
        'name: "outlier", instructions: 1000, counts: [1000, 1500, 1001]'
    assert_equal "$(outcomes 1)" "erratic:regressed slower:regressed drawn:within outlier:within"
    assert_equal "$(jq -c '.benchmarks[1].seeds | [.count, .base, .delta]' gate.json)" \
        '[3,{"median":1020,"min":1000,"max":1040},{"median":41,"min":41,"max":50}]'
    run -1 irgrind gate a b
    assert_contains "$output" "the base has median 1,020 (1,000 to 1,040), the candidate 1,070 (1,041 to 1,081)"
    assert_contains "$output" "drawn: +40 is past the threshold of 0.2%, but within the 40 that the seeds alone move it."
    assert_contains "$output" "The sides ran 3 and 4 seeds"
}

@test "a folder of shards is one side, and must be whole" {
    results a 'name: ("x", "y"), instructions: 100, costs: "3:100:100:1"'
    results b/1 'name: "x", instructions: 100'
    results b/2 'name: "y", instructions: 130, costs: "0:30:130:1 3:100:100:1"'
    edit b/1 '.shard = {number: 1, of: 2}'
    edit b/2 '.shard = {number: 2, of: 2}'
    assert_equal "$(outcomes 1)" "y:regressed x:unchanged"
    jq -e '.benchmarks[0].functions | map([.name, .delta]) == [["main", 30]]' gate.json
    run -2 irgrind gate a b/1
    assert_contains "$output" "only shard 1 of 2"
    assert_contains "$(irgrind gate b/1 b/1)" "the verdict of shard 1 of 2 alone"
    cp a/results.json b
    run -2 irgrind gate a b
    assert_contains "$output" "both b/results.json and the shard b/1/results.json"
    rm b/results.json
    rm -r b/2
    run -2 irgrind gate --allow-missing a b
    assert_contains "$output" "lacks shard 2/2"
}

@test "a committed results.json explains a regression, across renames" {
    results a 'name: "a", instructions: 100, costs: "0:40:100:1 3:60:60:1", profile: "profiles/a"'
    results b 'name: "a", instructions: 130, costs: "0:40:130:1 3:90:90:1"'
    edit b '.functions[3] = "v2_lex.isra.0\ta.c\tapp"'
    sed 's/$/\r/; 1s/^/\xef\xbb\xbf/' a/results.json >baseline.json
    run -1 irgrind gate --rename='^v2_=' baseline.json b
    assert_contains "$output" "+30  +50.00%      1  lex (a.c)"
}

@test "mistakes on the command line are named" {
    results a 'name: "a", instructions: 100'
    run -2 irgrind gate a
    run -2 irgrind gate a absent
    assert_contains "$output" absent
    run -2 irgrind gate --against main a a
    run -2 irgrind gate --filter=a a a
    assert_contains "$output" "need --against"
}

@test "--accept covers a benchmark's labels, but no other benchmark below its name" {
    results a 'name: ("a", "a/big"), definition: {}, instructions: 100' 'name: "a/label", parent: "a", instructions: 100'
    cp -r a b
    edit b '.benchmarks[].instructions = 200'
    assert_equal "$(outcomes 1 --accept=a)" "a/big:regressed a:accepted a/label:accepted"
}

@test "a change within the floor passes thresholds and function limits, but no budget" {
    results a 'name: ("at", "over", "down", "budget"), instructions: 100, costs: "3:100:100:1"'
    results b 'name: "at", instructions: 150, floor: 50, costs: "3:150:150:1", functions: {lex: "1%"}' \
        'name: "over", instructions: 151, floor: 50' 'name: "down", instructions: 50, floor: 50' \
        'name: "budget", instructions: 150, floor: 50, max: 149'
    assert_equal "$(outcomes 1)" "over:regressed budget:regressed at:within down:within"
    assert_contains "$(jq -r '.benchmarks[2].notes[]' gate.json)" "floor 50"
    assert_contains "$(jq -r '.benchmarks[2].notes[]' gate.json)" "but within the floor of 50."
}

@test "a change that the seeds agree on counts, however wide the base's range" {
    local wide='[range(20) | 100000 + . * 10000]'
    results a 'name: ("up", "down"), instructions: 1000, counts: [1000, 900000, 5000]' \
        "name: (\"most\", \"chance\"), instructions: 100000, counts: $wide"
    # Of 20 coin tosses, 2.1% have at most 5 heads, and 5.8% at most 6.
    results b 'name: "up", instructions: 1060, counts: [1060, 900060, 5060]' \
        'name: "down", instructions: 940, counts: [940, 899940, 4940]' \
        "name: \"most\", instructions: 99000, counts: ($wide | [.[:5][] - 1000] + [.[5:][] + 1000])" \
        "name: \"chance\", instructions: 99000, counts: ($wide | [.[:6][] - 1000] + [.[6:][] + 1000])"
    assert_equal "$(outcomes 1)" "up:regressed most:regressed down:improved chance:within"
}

@test "a function's limit goes by its own costs under the seeds" {
    results a 'name: ("steady", "drawn", "unknown"), instructions: 1000, counts: [1000, 5000, 3000],
        costs: "0:900:1000:1 3:100:100:1"'
    results b 'name: ("steady", "drawn", "unknown"), instructions: 1100, counts: [1100, 3000, 3000],
        costs: "0:900:1100:1 3:200:200:1", functions: {lex: "1%"}'
    edit a '.benchmarks[0].function_counts.lex = [100, 100, 100] | .benchmarks[1].function_counts.lex = [100, 300, 200]'
    edit b '.benchmarks[0].function_counts.lex = [200, 200, 200] | .benchmarks[1].function_counts.lex = [200, 100, 300]'
    assert_equal "$(outcomes 2)" "unknown:error steady:regressed drawn:within"
}

@test "a changed definition is always shown, and passes only if the count is equal or it is accepted" {
    results a 'name: ("less", "near", "more", "same"), definition: {command: ["a"], cwd: "x"}, instructions: 1000'
    results b 'name: "less", instructions: 900' 'name: "near", instructions: 1001' 'name: "more", instructions: 1100' \
        'name: "same", instructions: 1000'
    edit b '.benchmarks[].definition = {command: ["b"], cpus: 2}'
    assert_equal "$(outcomes 2)" "less:error near:error more:regressed same:unchanged"
    assert_equal "$(outcomes 0 --accept='*')" "more:accepted less:improved near:within same:unchanged"
    assert_equal "$(jq -r '[.benchmarks[].notes] | unique[][]' gate.json)" \
        $'Its definition changed:\ncommand: ["a"] → ["b"]\ncwd: "x" → not set\ncpus: not set → 2'
}

@test "a large drop with other output is flagged at the top, with the new stderr" {
    results a 'name: ("early", "small", "faster"), instructions: 1000, output_digest: "a", stderr_digest: "a"'
    results b 'name: "early", instructions: 800, stderr_digest: "b", profile: "early.callgrind"' \
        'name: "small", instructions: 801, output_digest: "b"' 'name: "faster", instructions: 8, output_digest: "a"'
    echo 'out of cheese' >b/early.stderr
    run -0 irgrind gate --format=markdown:gate.md --format=json:gate.json a b
    assert_contains "${lines[0]}" "Warning: early fell by 20.00%, from 1,000 to 800, and its output changed."
    assert_equal "${lines[1]}" "    out of cheese"
    assert_equal "${lines[-1]}" "Passed: 3 improved (output changed)"
    assert_contains "$(head -n 3 gate.md)" "Warning: early fell"
    assert_equal "$(jq -c '[.benchmarks[] | select(.warning) | .name]' gate.json)" '["early"]'
    mv b/early.stderr secret
    ln -s ../secret b/early.stderr
    run -0 irgrind gate a b
    assert_lacks "$output" cheese
}

@test "shards are of one commit, one set of changes and one suite, and one is no base" {
    results whole 'name: ("x", "y"), instructions: 100'
    shards() {
        results a/1 'name: "x", instructions: 100'
        results a/2 'name: "y", instructions: 100'
        edit a/1 '.shard = {number: 1, of: 2} | .run = {commit: "c", suite: "s"}'
        edit a/2 ".shard = {number: 2, of: 2} | .run = {commit: \"c\", suite: \"s\"} | $1"
    }
    local key
    for key in commit changes suite; do
        shards ".run.$key = \"other\""
        run -2 irgrind gate a whole
        assert_contains "$output" "$key: '"
        run -2 irgrind gate whole a
    done
    shards .
    run -0 irgrind gate a whole
    run -0 irgrind gate a/1 a/1
    run -2 irgrind gate a/1 whole
    assert_contains "$output" "The base is only shard 1 of 2"
}
