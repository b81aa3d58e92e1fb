#!/usr/bin/env bats
# import irgrind

load ../common

setup() {
    needs /usr/bin/python3
    cd "$BATS_TEST_TMPDIR" || return
    mkdir bench
    cat >bench/marks.py <<'END'
import irgrind

def work(rounds):
    for _ in [None] * rounds:
        pass

for _ in range(20):
    work(10)
for rounds in 0, 1000, 2000:
    with irgrind.region(f"rounds {rounds}"):
        work(rounds)
irgrind.start()
with irgrind.scope("outer"), irgrind.scope("inn\u00e9r"):
    work(1000)
irgrind.stop()
END
}

@test "regions count what is inside them, and labels become benchmarks" {
    echo 'benchmarks: [{name: a, command: /usr/bin/python3 -S bench/marks.py, collect: requests, time-boxed: true}]' >irgrind.yml
    irgrind bench -o out
    jq -e '[.benchmarks[1:][].instructions] as [$none, $one, $two] |
        $none < 15000 and (($two - $none) / ($one - $none) - 2 | fabs) < 0.2' out/results.json
}

@test "scopes nest under irgrind run" {
    irgrind run -q --collect-atstart=no --callgrind-out-file=out -- /usr/bin/python3 -S bench/marks.py
    run -0 irgrind report --view=scopes out
    [[ $output == *outer*innér* ]]
}

@test "outside Valgrind it does nothing, and leaves nothing" {
    local hooks=$BUILD/tool/plugin/lib/hooks
    run -0 env PYTHONPATH="$hooks/python" /usr/bin/python3 bench/marks.py
    assert_equal "$output$(find "$hooks" -name '*.pyc')" ""
}
