# Loaded after common by the tests that run suites of tests/programs/subject.c.
# shellcheck shell=bash

# Linked statically, it starts several times as fast under Valgrind.
setup_file() {
    gcc -g -static -fno-builtin -o "$BATS_FILE_TMPDIR/subject" "$PROGRAMS/subject.c"
}

setup() {
    mkdir "$BATS_TEST_TMPDIR/project"
    cd "$BATS_TEST_TMPDIR/project" || return
    cp "$BATS_FILE_TMPDIR/subject" .
}

# suite ITEM...: writes irgrind.yml with a benchmark for each item, the inside of a YAML mapping.
suite() {
    echo benchmarks: >irgrind.yml
    printf -- '- {%s}\n' "$@" >>irgrind.yml
}

# result NAME FILTER [FOLDER]: applies a jq filter to one benchmark's result.
result() {
    jq -r --arg name "$1" ".benchmarks[] | select(.name == \$name) | $2" "${3:-out}/results.json"
}

needs_namespaces() {
    unshare -m true 2>/dev/null || unshare -Urm true 2>/dev/null || skip "no mount namespaces"
}
