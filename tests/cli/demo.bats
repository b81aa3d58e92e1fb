#!/usr/bin/env bats

load ../common

@test "the demo prints a table, passes the same build and catches a slower one" {
    IRGRIND_BUILD=$BUILD DEMO_FOLDER=$PWD run -0 "$ROOT/scripts/demo"
    assert_contains "$output" 'PROGRAM TOTALS'
    assert_contains "$output" 'Passed: 1 unchanged'
    assert_contains "$output" 'remember (words.c)'
    assert_contains "$output" 'Failed: 1 regressed'
}
