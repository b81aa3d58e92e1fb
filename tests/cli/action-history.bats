#!/usr/bin/env bats
# The action's store on a branch, and the drift in its comment.
load ../common
load action/action

# As `push`, to the default branch.
push_to_main() {
    push "$1"
    jq '.repository.default_branch = "main"' event.json >edited
    mv edited event.json
}

stored() {
    git -C origin ls-tree --name-only counts:irgrind/store
}

@test "each push is added to the branch, also one whose run was lost, and a comment shows the drift" {
    prime
    push_to_main 100150
    run -0 job history=counts
    assert_contains "$output" /irgrind/index.html
    assert_equal "$(stored)" "$(git -C origin rev-list main | sort)"
    commit 100300
    push_to_main 100450
    run -0 job history=counts options=$'--accept=x\n--jobs=1'
    assert_contains "$output" "2 of 3 commits to count"
    assert_equal "$(stored)" "$(git -C origin rev-list main | sort)"
    assert_contains "$(git -C origin show counts:irgrind/index.html)" '[200001,200301,200601,200901]'
    assert_equal "$(git -C work status --porcelain)" ""

    local tip
    tip=$(id_of counts)
    pull_request 100450
    run -0 job history=counts
    [[ $(comments '.[].body') == *Passed*Drift*"Over 4 counted commits"*+0.45%*first* ]]
    assert_equal "$(id_of counts)" "$tip"
}

@test "two runs that push at once both get in, and a refused push leaves the verdict" {
    local run
    for run in one two; do
        "$ACTION/history-branch" fetch "$run" counts "$PWD/origin"
        mkdir -p "$run/irgrind/store"
        touch "$run/irgrind/store/$run"
    done
    for run in one two; do "$ACTION/history-branch" push "$run" counts irgrind Count; done
    assert_equal "$(stored)" $'one\ntwo'

    prime
    printf '#!/bin/sh\nexit 1\n' >origin/.git/hooks/pre-receive
    chmod +x origin/.git/hooks/pre-receive
    push_to_main 100000
    run -0 job history=counts
    assert_contains "$output" "::warning title=irgrind::The history could not be pushed to counts."
    run -2 job history=main
    assert_contains "$output" "history names a branch of its own, not main"
}
