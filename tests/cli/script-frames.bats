#!/usr/bin/env bats
# The gate and the reports name the functions of Python and JavaScript, with the real runtimes.

load ../common

# count FOLDER ROUNDS
count() {
    echo "benchmarks: [{name: work, command: '$NEWEST_PYTHON -S -X perf work.py $2', warmup: false}]" >irgrind.yml
    irgrind bench -o "$1" >/dev/null
}

# The first function that the last gate's JSON blames, and where it is.
blamed() {
    jq -r '.benchmarks[0].functions[0] | "\(.name) \(.file):\(.line)"' <<<"$output"
}

sum_of_stacks() {
    irgrind report --view=folded "$@" | awk '{ sum += $NF } END { print sum }'
}

@test "a Python regression is blamed on its function, also in recursion and after its line moved" {
    needs "$NEWEST_PYTHON"
    cp "$PROGRAMS/scripts/work.py" .
    count base 2000
    sed -i '1i # a new line' work.py
    count candidate 4000
    rm work.py

    run -1 irgrind gate --format=json base candidate
    assert_equal "$(blamed)" 'Parser.parse work.py:9'
    run -1 irgrind gate base candidate
    assert_contains "$output" 'Parser.parse (work.py:9)'
    assert_lacks "$output" _PyEval

    profiles=({base,candidate}/profiles/work.callgrind)
    run -0 irgrind diff --format=json "${profiles[@]}"
    # All four activations count toward it, and none toward the functions between them.
    jq -e '.functions[0].percent > 95 and ([.functions[] | select(.name | test("descend")) | .delta | fabs] | add // 0) < 2000' <<<"$output"
    run -0 irgrind diff --native "${profiles[@]}"
    assert_contains "$output" _PyEval_EvalFrameDefault

    run -0 irgrind report --view=folded "${profiles[0]}"
    assert_contains "$output" $'\n<module> (work.py:1);Parser.parse (work.py:8);descend (work.py:15);descend.<locals>.nested (work.py:17) '
    assert_contains "$output" ';steady (work.py:23);steady.<locals>.<lambda> (work.py) '
    total=$(jq .benchmarks[0].instructions base/results.json)
    assert_equal "$(sum_of_stacks "${profiles[0]}") $(sum_of_stacks --native "${profiles[0]}")" "$total $total"
    for view in flat tree flame html; do
        assert_contains "$(irgrind report --view=$view "${profiles[0]}")" Parser.parse
    done
    assert_contains "$(irgrind report --view=flame --base "${profiles[@]}")" 'Parser.parse (work.py:9)'
}

@test "an extension module's functions stay, below the Python function that calls them" {
    needs "$NEWEST_PYTHON"
    echo 'int spin(int n) { volatile int i = 0; while (i < n) i++; return i; }' | gcc -O1 -shared -o fast.abi3.so -xc -
    printf '%s\n' 'import ctypes' 'def call(): ctypes.CDLL("./fast.abi3.so").spin(1000)' 'call()' >work.py
    irgrind run -q --callgrind-out-file=out -- "$NEWEST_PYTHON" -S -X perf work.py
    assert_contains "$(irgrind report --view=folded out)" $'\n<module> (work.py:1);call (work.py:2);spin '
}

@test "a JavaScript function is one frame in all its tiers, and stays after it catches" {
    needs node
    irgrind run -q --defer-lines=yes --callgrind-out-file=out -- node --perf-basic-prof \
        --interpreted-frames-native-stack --no-logfile-per-isolate --logfile=+ "$PROGRAMS/scripts/work.js" 5000
    assert_equal "$(ls)" out
    (($(grep -c '^#:function .* checksum$' out) > 1))
    stacks=$(irgrind report --view=folded out | grep work.js)
    assert_equal "$(grep -c 'steady.*catches' <<<"$stacks")" 0
    assert_contains "$stacks" ';catches (work.js:15);steady (work.js:7);(anonymous:8) (work.js:8) '
    assert_equal "$(grep -c ';checksum (work.js:1) [0-9]*$' <<<"$stacks")" 1
}
