#!/usr/bin/env bats
load ../common
load action/action

find_base() {
    env -C work "$ACTION/find-base" "$@"
}

@test "a test merge is compared with its first parent, though the event names an older base" {
    local older
    older=$(id_of main)
    commit 5
    pull_request 6
    sed -i "s/$(id_of main)/$older/" event.json
    assert_equal "$(find_base)" "$(id_of main)"
}

@test "a pull request's own head is compared with where it branched" {
    pull_request 6
    local branching
    branching=$(id_of main)
    commit 7
    sed -i "s/$branching/$(id_of main)/" event.json
    check_out topic
    assert_equal "$(find_base)" "$branching"

    check_out main
    run -2 find_base
    assert_contains "$output" "the checkout is the pull request's base"
}

@test "other events imply the commit before them" {
    local first
    first=$(id_of main)
    echo {} >event.json
    check_out main
    run -2 find_base
    assert_contains "$output" "HEAD is the first commit"

    git -C origin checkout -q -b topic
    commit 1
    commit 2
    check_out topic
    assert_equal "$(find_base)" "$(id_of topic~)"
    echo "{\"before\": \"$first\"}" >event.json
    assert_equal "$(find_base)" "$first"
    echo "{\"merge_group\": {\"base_sha\": \"$first\"}}" >event.json
    assert_equal "$(find_base)" "$first"
    echo '{"before": "00000000", "repository": {"default_branch": "main"}}' >event.json
    assert_equal "$(find_base)" "$first"
}

@test "a named base is fetched, and a full clone stays full" {
    git -C origin tag -a -m Release v1
    commit 1
    pull_request 2
    assert_equal "$(find_base v1)" "$(id_of main~)"
    assert_equal "$(find_base origin/main)" "$(id_of main)"
    run -2 find_base main:copy
    assert_contains "$output" "is not a commit, branch or tag"

    rm -rf work
    git clone -q --single-branch "file://$PWD/origin" work
    assert_equal "$(find_base topic)" "$(id_of topic)"
    assert_equal "$(git -C work rev-parse --is-shallow-repository)" false
}

@test "the GitLab example fails a regression, with a JUnit report, and its cache is no part of the change" {
    pull_request 101000 'build: test ! -e .irgrind'
    rm -rf work
    git clone -q -b topic origin work
    mkdir work/.irgrind
    touch work/.irgrind/irgrind.deb
    local script
    script=$("$PYTHON" -c 'import sys, yaml
print(*yaml.safe_load(sys.stdin)["irgrind"]["script"], sep="\n")' <"$ROOT/docs/examples/gitlab-ci.yml")
    run -1 env -C work CI_MERGE_REQUEST_DIFF_BASE_SHA="$(id_of main)" sh -ec "$script"
    assert_equal "$(grep -c '<testcase' work/irgrind.xml) $(grep -c '<failure' work/irgrind.xml)" "2 1"
    [[ -s work/irgrind.html ]]
}
