#!/usr/bin/env bats
# The levers of the plugin and of the runner together.

load ../common
load subject

@test "the quick part of scripts/determinism gives one count for each workload" {
    needs perl lua5.4
    run -0 python3 "$ROOT/scripts/determinism.py" "$BUILD" --runs=3 --no-callgrind \
        --only='^C$|Perl|Lua|condvar|spin|pipe|loop|fork'
    assert_contains "$output" 'irgrind: 9 of 9 workloads gave one count in 3 runs'
    assert_lacks "$output" "not pinned"
}

@test "results.json says why a benchmark may not repeat" {
    suite "name: pipeline, command: [sh, -c, 'echo text | cat']"
    run -0 irgrind bench -o out
    assert_equal "$(result pipeline .exact)" false
    assert_contains "$(result pipeline '.reasons[]')" 'input came from another process'
}

@test "results.json tells reasons outside the counted region from those inside" {
    gcc -I"$ROOT/include" -o races "$PROGRAMS/races.c"
    local modes='unlisted_call read_task_stat start_counting read_task_stat stop_counting'
    suite "name: region, command: ./races $modes, collect: requests, seeds: 2" \
        "name: whole, command: ./races $modes"
    run -0 irgrind bench -o out
    assert_contains "$output" 'may vary (outside the counted region)'
    assert_equal "$(result region '[.exact, (.reasons | length)] | @tsv')" $'false\t2'
    assert_equal "$(result region '.outside_reasons[]')" \
        'the program made the system call inotify_init1, whose result may vary'
    assert_equal "$(result whole .outside_reasons)" null
}
