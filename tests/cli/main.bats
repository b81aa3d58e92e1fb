#!/usr/bin/env bats
load ../common

@test "every command has help with examples" {
    local command commands
    commands=$(irgrind --help | sed -n 's/^  \([a-z]*\) .*/\1/p')
    assert_contains "$commands" run
    for command in $commands; do
        run -0 irgrind "$command" --help
        assert_contains "$output" "Usage: irgrind $command"
        assert_contains "$output" "Examples:"
    done
}

@test "an unknown command is an error" {
    run -2 irgrind frobnicate
    assert_contains "$output" "unknown command 'frobnicate'"
}

@test "output that cannot be written is an error" {
    run -2 bash -c 'irgrind --help >/dev/full'
    assert_contains "$output" "No space left"
}
