#!/usr/bin/env bats
# What scripts and programs that were written against a release rely on. That release's own build
# passes this file. Never edit its lists.
#
#   statuses.txt    an exit status and the arguments that give it; together they use every option
#   json-keys.txt   a file, or the arguments that print JSON; then a tab, and each key with its type

load ../common
load subject

RELEASED=$ROOT/tests/released/0.1.0

# Makes the files that the lists name.
make_inputs() {
    export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 TMPDIR=$BATS_TEST_TMPDIR
    suite 'name: steady, command: ./subject spin 10, collect: spin, max: 99, functions: {spin: 1%}' \
        'name: random, command: ./subject random, collect: spin, seeds: 2' \
        'name: broken, command: ./subject fail now'
    echo 'build: test -x subject' >>irgrind.yml
    git init -q
    git add .
    git -c user.name=Test -c user.email=test@example.org commit -qm Start
    cp -R "$RELEASED"/*.callgrind "$RELEASED/every-lever" .
    jq 'del(.benchmarks[].max)' every-lever/results.json >base.json
    jq '.benchmarks[2] |= (.instructions = 2201 | .costs |= gsub("2001"; "2201"))' base.json >more.json
    jq 'del(.benchmarks[2])' base.json >fewer.json
    jq '.fingerprint.libc = "other"' base.json >elsewhere.json
}

json_keys() {
    jq -r 'paths as $path | ($path | map(numbers = "[]") | join(".")) + ":" + (getpath($path) | type)'
}

# assert_statuses LIST
assert_statuses() {
    local expected arguments
    while read -r expected arguments <&3; do
        read -ra arguments <<<"$arguments"
        run irgrind "${arguments[@]}"
        ((status == expected)) || fail "status $status from: ${arguments[*]}" "$output"
        # An option that is gone would give status 2 as well.
        [[ ${arguments[*]} == *no-such-option* || $output != *"unknown option"* ]] || fail "$output"
    done 3<"$1"
}

# assert_json_keys LIST
assert_json_keys() {
    local source expected arguments
    while IFS=$'\t' read -r source expected <&3; do
        read -ra arguments <<<"$source"
        if [[ -f $source ]]; then cp "$source" json; else irgrind "${arguments[@]}" >json || true; fi
        assert_equal "$source lacks: $(tr ' ' '\n' <<<"$expected" | grep -vxFf <(json_keys <json))" \
            "$source lacks: "
    done 3<"$1"
}

@test "0.1.0: options and exit statuses" {
    make_inputs
    assert_statuses "$RELEASED/statuses.txt"
}

@test "0.1.0: the keys of JSON, and their types" {
    make_inputs
    run -2 irgrind bench --shard=1/1 -o out
    irgrind bench --filter=steady -o before
    sed -i 's/spin 10,/spin 20,/' irgrind.yml
    irgrind bench --filter=steady -o after
    assert_json_keys "$RELEASED/json-keys.txt"
}

@test "0.1.0: the macros of irgrind.h" {
    needs g++
    g++ -std=c++17 -static -I"$ROOT/include" -o macros "$RELEASED/macros.cpp"
    irgrind run -q --collect-atstart=no --callgrind-out-file=out -- ./macros
    grep -q '^desc: Trigger: .*label' out.1
    assert_equal "$(irgrind report --view=folded out.1 | grep -o 'spin .*')" "spin 201"
    assert_equal "$(irgrind report --view=scopes out.1 | sed 1d | cut -f 1 | xargs)" \
        "outer outer;inner (outside scopes)"
}

@test "0.2.0: the options, exit statuses and keys of JSON that it added" {
    [[ -d /usr/include/benchmark ]] || skip "Google Benchmark is not installed"
    local released=$ROOT/tests/released/0.2.0
    export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 TMPDIR=$BATS_TEST_TMPDIR
    export XDG_CACHE_HOME=$PWD/cache
    git clone -q -b main "$released/project.bundle" clone
    cd clone
    cp -R "$released"/{base,candidate,history} .
    chmod -R u+w .
    echo '/*' >.git/info/exclude
    irgrind bench --build -o out
    assert_statuses "$released/statuses.txt"
    assert_json_keys "$released/json-keys.txt"
}
