#!/usr/bin/env bats
# scripts/lint-includes, on a copy of the source with one include added.

load ../common

# with FILE HEADER: lints the copy after FILE has come to include HEADER.
with() {
    rm -rf tool docs
    cp -R --no-preserve=mode "$ROOT/tool" "$ROOT/docs" .
    mkdir -p "tool/${1%/*}"
    echo "#include \"$2\"" >>"tool/$1"
    "$ROOT/scripts/lint-includes" "$PWD"
}

@test "a folder may include those above it, and no others" {
    with gate/rules.c base/glob.h
    with plugin/pin/clock.c protocol/levers.h
    run -1 with base/glob.c gate/rules.h
    assert_contains "$output" "tool/base/glob.c includes tool/gate/rules.h, which comes later"
    run -1 with plugin/engine/plan.c engine/vex/emit.h
    run -1 with plugin/pin/clock.c base/glob.h
    run -1 with cli/main.c plugin/util/common.h
    run -1 with base/glob.c base/../gate/rules.h
    run -1 with unlisted/new.c base/glob.h
}

@test "the plugin's files may form no circle, even within a folder" {
    run -1 with plugin/pin/clock.c pin/time_calls.h
    assert_contains "$output" "tool/plugin/pin/time_calls"
}
