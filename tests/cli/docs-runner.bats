#!/usr/bin/env bats
# tests/docs/run must notice a page that is wrong.

load ../common

# page LINE...: runs a page of these lines, in which ~~~ stands for a fence.
page() {
    printf '%s\n' "${@//'~~~'/'```'}" >page.md
    "$ROOT/tests/docs/run" page.md
}

@test "blocks share a shell, and their marks are heeded" {
    run -0 page '~~~sh' 'mkdir a && cd a' '~~~' \
        '- In a list:' '  ~~~c file=b/c.txt' "  it's  1,234" '  ~~~' \
        '~~~sh' 'cat ../a/b/c.txt' '~~~' \
        '~~~text output' '...' "it's 5" '~~~' \
        '~~~sh status=3' 'exit 3' '~~~' \
        '~~~sh skip: it would fail' 'false' '~~~' \
        '~~~yaml' 'false' '~~~'
    assert_equal "$output" $'ok 1 page.md\n1..1'
}

@test "a failing command, status, output or mark fails the page, with its line" {
    run -1 page 'Text.' '~~~sh' 'echo said' 'false' 'true' '~~~'
    assert_contains "$output" $'not ok 1 page.md, in the block at line 2\n# said'
    run -1 page '~~~sh' 'false && true' '~~~' '~~~sh' 'true' '~~~'
    run -1 page '~~~sh status=1' 'true' '~~~'
    run -1 page '~~~sh' 'echo old' '~~~' '~~~sh' 'echo new' '~~~' '~~~text output' 'old' '~~~'
    assert_contains "$output" "This was not printed: old"
    run -1 page '~~~sh skip' 'true' '~~~'
    run -1 page '~~~sh' 'true'
}

@test "a page that needs an absent program is skipped" {
    run -0 page '~~~sh needs=sh,no-such-program' 'false' '~~~'
    assert_contains "$output" "# SKIP no-such-program is not installed"
}
