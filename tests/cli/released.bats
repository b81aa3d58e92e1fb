#!/usr/bin/env bats
# Profiles that earlier releases wrote. Never edit or regenerate them; suite-files.bats has the rest.
#
#   flat, graph, stacks, deferred   tests/programs/paper.S, whose comments give its counts
#   parts                           two dumps of scopes around `spin N`, which is 2N + 1: 10 in outer,
#                                   20 in outer's inner, then 300 in a second thread's load
#   stored                          by `bench`, of `subject spin 10 child 100` with `collect: spin`
#   every-lever/                    a whole results folder and its suite, with all levers on
#   recursion                       `flow interprets` with --collect-in=interprets, by 0.2.0 and in
#                                   version 2 of the extension
#   arm64                           tests/programs/arm64/paper.S
#   base/, candidate/, history/     of the two commits in project.bundle, with its irgrind.yml. `work`
#                                   spins for 100 and then 300 rounds, and allocates 4,000 and 5,000 bytes

load ../common

RELEASED=$ROOT/tests/released/0.1.0

# table KIND OPTION...: annotate's rows, without files and objects.
table() {
    irgrind annotate --auto=no --threshold=100 --show-percs=no "${@:2}" "$RELEASED/$1.callgrind" |
        sed -E '1,/file:function$/d; /^-*$/d; s/[^ ]*:| \[.*//g; s/ +/ /g; s/^ //' | paste -sd,
}

@test "self costs, in every mode" {
    local kind
    for kind in flat graph stacks deferred ../0.2.0/{flat,graph,stacks}; do
        assert_equal "$(table "$kind")" \
            "527 branches,41 countdown,24 middle,23 recurse,13 (below main),2 tail"
    done
}

@test "calls and inclusive costs" {
    local kind
    for kind in graph stacks deferred ../0.2.0/{graph,stacks}; do
        assert_equal "$(table "$kind" --inclusive=yes)" \
            "630 (below main),527 branches,41 countdown,24 middle,23 recurse,11 tail"
        assert_contains "$(table "$kind" --tree=caller)" "32 < (below main) (2x),9 < tail (1x),41 * c"
    done
}

@test "0.1.0: stacks and blocks" {
    run -0 irgrind report --view=folded "$RELEASED/stacks.callgrind"
    assert_contains "$output" $'(below main);tail 2\n(below main);tail;countdown 9'
    run -0 irgrind annotate --blocks --auto=no "$RELEASED/stacks.callgrind"
    assert_contains "$output" "21 ( 3.33%)  0x401047 /srv/paper.S:33:middle (7x, 3 instructions, 6 "
}

@test "0.1.0: parts, threads and scopes" {
    run -0 irgrind report --view=scopes "$RELEASED/parts.callgrind"
    assert_equal "$(sed 1d <<<"$output" | cut -f 1,4,6 | xargs)" \
        "load 601 601 outer 62 21 outer;inner 41 41"
    run -0 irgrind report --view=folded --per-thread "$RELEASED/parts.callgrind"
    grep -qE '^worker .*;worker;spin 601$' <<<"$output"
}

@test "0.1.0: a stored profile keeps its processes apart" {
    run -0 irgrind report --view=folded --per-thread "$RELEASED/stored.callgrind"
    assert_equal "$(grep -o 'main;act;spin .*' <<<"$output" | sort | xargs)" \
        "main;act;spin 201 main;act;spin 21"
}

@test "0.1.0: a results folder with every lever on is a base, down to its call paths" {
    local base=$RELEASED/every-lever
    assert_equal "$(irgrind bench --list -c "$base/irgrind.yml" | xargs)" "tree timer"
    jq -e '.fingerprint.levers | endswith("directory,pids")' "$base/results.json"
    run -0 irgrind report --view=folded "$base/profiles/tree.callgrind"
    assert_contains "$output" "main;act;spin 222"

    cp -R "$base" more
    chmod -R u+w more
    sed -i 's/2001/2201/g' more/results.json more/profiles/timer.callgrind
    run -1 irgrind gate --format=json "$base" more
    assert_equal "$(jq -c '.benchmarks[] | [.name, .status, .delta, .seeds.count, .exact]' <<<"$output" | xargs)" \
        "[timer,regressed,200,null,false] [tree,regressed,0,2,true] [tree/first,unchanged,0,2,true]"
    assert_equal "$(jq -c '.benchmarks[0].call_path.functions' <<<"$output")" '["main","act","spin"]'
}

@test "0.1.0: its results are refused as a base of this release's, unless that is allowed" {
    gcc -g -static -fno-builtin -o subject "$PROGRAMS/subject.c"
    cp "$RELEASED/every-lever/irgrind.yml" .
    irgrind bench --filter=timer -o now
    run -2 irgrind gate --allow-missing --format=json "$RELEASED/every-lever" now
    assert_equal "$(jq -r '.mismatches[] | select(.key == "irgrind") | .base' <<<"$output")" 0.1.0
    run -0 irgrind gate --allow-missing --allow-mismatch "$RELEASED/every-lever" now
    assert_contains "$output" "1 unchanged"
}

@test "0.2.0: a profile of arm64" {
    assert_equal "$(table ../0.2.0/arm64 --inclusive=yes)" \
        "633 (below main),527 branches,41 countdown,26 recurse,24 middle,11 tail"
}

@test "0.2.0: results keep their metrics, cases, limits, call paths and lines" {
    local released=$ROOT/tests/released/0.2.0
    run -1 irgrind gate --format=json "$released/base" "$released/candidate"
    assert_equal "$(jq -c '.benchmarks[] | [.name, .status, .delta, .threshold]' <<<"$output" | xargs)" \
        '[work,regressed,400,0.2%] [suite/small/iterations:4,unchanged,0,2%]'
    assert_equal "$(jq -c '.benchmarks[0] | [.call_path.functions[], (.metrics | .steady.delta, .cycles.delta,
        .["peak-bytes"].base, .["allocated-bytes"].delta, .allocations.base, .syscalls.base)]' <<<"$output")" \
        '["main","work","spin",400,400,4000,1000,1,1]'
    run -0 irgrind annotate --asm=work "$released/candidate/profiles/work.callgrind"
    assert_contains "$output" 'spin(300);'
    assert_contains "$output" "mov edi, 0x12c"
}

@test "0.2.0: a store of history, and its suite" {
    local released=$ROOT/tests/released/0.2.0
    git clone -q -b main "$released/project.bundle" .
    cmp irgrind.yml "$released/irgrind.yml"
    cp -R --no-preserve=mode "$released/history" .
    run -0 irgrind history --stored --store=history --format=json
    assert_equal "$(jq -c '.missing, (.benchmarks[0].steps[] | [.status, .delta, .functions[0].name])' <<<"$output" | xargs)" \
        '0 [regressed,400,spin]'
}

# page_cost NAME FIELD: a field of FunctionCosts in web/costs.js, from the page on standard input.
page_cost() {
    jq -Rs --arg name "$1" --argjson field "$2" '
        split("application/json\">")[1] | split("</script>")[0] | fromjson | .frames as $frames |
        .events[0].threads[0].symbols.functions[] | select($frames[.[0]].name == $name)[$field]'
}

@test "folded recursion: tables give each function what callgrind_annotate does" {
    needs perl jq
    local profile expected
    for profile in "$ROOT"/tests/released/{extension-2,0.2.0}/recursion.callgrind; do
        expected=$(callgrind_annotate --inclusive=yes --show-percs=no --auto=no "$profile" |
            awk '/:inner / { print $1 }')
        ((expected > 222))
        run -0 irgrind report --view=tree --format=json "$profile"
        assert_equal "$(jq '.rows[] | select(.symbol == "inner") | .children' <<<"$output")" "$expected"
        run -0 irgrind diff --inclusive --format=json "$RELEASED/stacks.callgrind" "$profile"
        assert_equal "$(jq '.functions[] | select(.name == "inner") | .candidate' <<<"$output")" "$expected"
        run -0 irgrind report --view=html "$profile"
        assert_equal "$(page_cost inner 3 <<<"$output")" "$expected"
        run -0 irgrind report --view=html --base="$profile" "$profile"
        assert_equal "$(page_cost inner 5 <<<"$output")" "$expected"
    done
    assert_contains "$output" 'Stacks leave out some callers'
}

@test "every command refuses a profile of a newer format" {
    sed 's/^#:irgrind 1/#:irgrind 3/' "$RELEASED/stacks.callgrind" >newer
    local cause="a newer irgrind wrote this profile"
    run -2 irgrind annotate newer
    assert_contains "$output" "$cause"
    run -2 irgrind report newer
    assert_contains "$output" "$cause"
    run -2 irgrind diff "$RELEASED/stacks.callgrind" newer
    assert_contains "$output" "$cause"
}
