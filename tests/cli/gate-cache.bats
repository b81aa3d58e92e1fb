#!/usr/bin/env bats
# The cache of `gate --against`, which must never change a verdict.

load ../common
load repository

# changes CAUSE: the cached base is passed over for it, the sides agree, and the new one is used.
changes() {
    gate 0 --against HEAD
    assert_contains "$output" "the cached base was not used: $1"
    assert_delta 0
    gate 0 --against HEAD
    assert_contains "$output" "using the cached counts"
}

@test "the base is cached until its compiler flags, its libraries or the cache itself change" {
    library() {
        echo "SPINNER(other); void work(void) { other($1); }" |
            gcc -xc -include spin.h -shared -fPIC -Wl,-Bsymbolic -o ../libwork.so -
    }
    library 1000
    echo 'void work(void); int main(void) { work(); }' >app.c
    printf '%s\n' "build: gcc -o app app.c $BATS_TEST_TMPDIR/libwork.so" \
        'benchmarks: [{name: app, command: ./app}]' >irgrind.yml
    commit
    gate 0 --against HEAD
    gate 0 --against HEAD
    assert_contains "$output" "using the cached counts of HEAD"
    assert_lacks "$output" "building HEAD"
    truncate -s 100 "$XDG_CACHE_HOME"/irgrind/base-*/results.json
    gate 0 --against HEAD
    assert_contains "$output" "building HEAD"
    local entry=("$XDG_CACHE_HOME"/irgrind/base-*)
    rm "${entry[0]}/results.json"
    mkdir "${entry[0]}/results.json"
    gate 0 --against HEAD --keep=../kept
    assert_contains "$output" "the base was not cached"
    [[ -s ../kept/base/profiles/app.callgrind ]]
    CFLAGS=-O3 gate 0 --against HEAD
    assert_contains "$output" "building HEAD"
    library 90000
    gate 0 --against HEAD
    assert_equal "$(verdict '.benchmarks[0].delta')" 0
}

@test "a cached base is measured again when another library is loaded, though no file that it ran has changed" {
    library() {
        echo "SPINNER(other); void work(void) { other($2); }" |
            gcc -xc -include spin.h -shared -fPIC -Wl,-Bsymbolic -o "../$1/libwork.so" -
    }
    mkdir ../first ../second
    library second 90000
    echo 'void work(void); int main(void) { work(); }' >app.c
    local search=$BATS_TEST_TMPDIR/first:$BATS_TEST_TMPDIR/second
    printf '%s\n' "build: gcc -o app app.c -L$BATS_TEST_TMPDIR/second -lwork -Wl,-rpath,$search" \
        'benchmarks: [{name: app, command: ./app}]' >irgrind.yml
    commit
    gate 0 --against HEAD
    library first 1000
    gate 0 --against HEAD
    assert_equal "$(verdict '.benchmarks[0].delta')" 0

    ln -s second/libwork.so ../plugin.so
    printf '%s\n' '#include <dlfcn.h>' "int main(void) { void *plugin = dlopen(\"$BATS_TEST_TMPDIR/plugin.so\", 1);" \
        'if (plugin) ((void (*)(void))dlsym(plugin, "work"))(); }' >app.c
    commit
    gate 0 --against HEAD
    rm ../plugin.so
    gate 0 --against HEAD
    assert_equal "$(verdict '.benchmarks[0].delta')" 0
}

@test "a cached base is not used if a library that it ran cannot be checked" {
    local folder=$BATS_TEST_TMPDIR/caf$'\xe9' # results hold this path repaired, as UTF-8
    library() {
        echo "SPINNER(other); void work(void) { other($1); }" |
            gcc -xc -include spin.h -shared -fPIC -Wl,-Bsymbolic -o "$folder/libwork.so" -
    }
    mkdir "$folder"
    ln -s "$folder" ../lib
    echo 'void work(void); int main(void) { work(); }' >app.c
    printf '%s\n' "build: gcc -o app app.c -L$BATS_TEST_TMPDIR/lib -lwork -Wl,-rpath,$BATS_TEST_TMPDIR/lib" \
        'benchmarks: [{name: app, command: ./app}]' >irgrind.yml
    commit
    library 90000
    gate 0 --against HEAD
    library 1000
    gate 0 --against HEAD
    assert_equal "$(verdict '.benchmarks[0].delta')" 0
}

@test "any variable counts, but a job's only if the build names it" {
    # shellcheck disable=SC2016
    echo 'echo "#define ROUNDS (${ODDLY_NAMED:-1} + ${GITHUB_RUN_NUMBER:-1})" >rounds.h' >configure
    sed -i 's/^build: /&sh configure; /' irgrind.yml
    commit
    unset GITHUB_RUN_NUMBER
    gate 0 --against HEAD
    GITHUB_RUN_ID=7 SSH_TTY=other gate 0 --against HEAD
    assert_contains "$output" "using the cached counts"
    ODDLY_NAMED=51234 changes "the variable ODDLY_NAMED was set"
    run -1 grep -r 51234 "$XDG_CACHE_HOME"/irgrind/*/conditions
    changes "the variable ODDLY_NAMED changed"
    GITHUB_RUN_NUMBER=60000 changes "the variable GITHUB_RUN_NUMBER changed"
}

@test "so does any header, tool or input, also one that was missing or behind a link" {
    local outside=$BATS_TEST_TMPDIR/outside
    mkdir -p "$outside"/{first,second,bin}
    echo '#define FACTOR 2' >"$outside/second/factor.h"
    printf '#!/bin/sh\nexec gcc -DMORE=%s "$@"\n' 1 >"$outside/cc-1"
    printf '#!/bin/sh\nexec gcc -DMORE=%s "$@"\n' 9000 >"$outside/cc-2"
    chmod +x "$outside"/cc-?
    ln -s ../cc-1 "$outside/bin/compile"
    PATH=$outside/bin:$PATH
    add_reader
    sed -i 's/checksum(rounds)/checksum(FACTOR * rounds + MORE)/' app.c
    input "$outside/data" 1000
    suite "build: compile -static -I$outside/first -I$outside/second -include factor.h -o app app.c" \
        "benchmarks: [{name: app, command: ./app $outside/data}]"
    commit
    gate 0 --against HEAD
    echo '#define FACTOR 3' >"$outside/second/factor.h"
    changes "$outside/second/factor.h changed"
    echo '#define FACTOR 9' >"$outside/first/factor.h"
    changes "$outside/first/factor.h changed"
    ln -sf ../cc-2 "$outside/bin/compile"
    changes "$outside/bin/compile changed"
    input "$outside/data" 7000
    changes "$outside/data changed"
}

@test "and what is shared or overlaid, and the tags" {
    add_reader
    sed -i 's/checksum(rounds)/checksum(rounds + ROUNDS + sizeof VERSION)/' app.c
    echo data >>.gitignore
    input data 1000
    # shellcheck disable=SC2016
    suite 'build: gcc -static -include rounds.h -DVERSION=\"$(git describe --tags --always)\" -o app app.c' \
        'share: [data]' 'overlay: [rounds.h]' 'benchmarks: [{name: app, command: ./app data}]'
    commit
    gate 0 --against HEAD
    input data 7000
    changes "$(pwd -P)/data changed"
    rounds 70000
    changes "its files changed"
    git tag a-tag-with-a-name-that-is-long
    changes "its history or tags changed"
}

@test "a clean working tree is cached under its commit, and no other" {
    rounds 20000
    commit
    touch stray
    gate 1 --against HEAD~
    assert_lacks "$(ls "$XDG_CACHE_HOME/irgrind")" "$(git rev-parse HEAD)"
    rm stray
    gate 1 --against HEAD~
    git switch -q -c topic
    rounds 25000
    commit
    gate 1 --against main
    assert_contains "$output" "using the cached counts of main"
    assert_delta 10000
    gate 1 --against main --filter=app
    assert_contains "$output" "the cached base was not used: it is of another suite file, --filter or --shard"
}

@test "a build that asks a server is not cached" {
    cat >ask.py <<'END'
import socket
server = socket.create_server(("127.0.0.1", 0))
socket.create_connection(server.getsockname())
END
    sed -i 's/^build: /&python3 ask.py; /' irgrind.yml
    commit
    gate 0 --against HEAD
    assert_contains "$output" "the base was not cached: its build used the network"
}

@test "a build that fails for being traced runs untraced" {
    echo '#include <sys/ptrace.h>
int main(void) { return ptrace(PTRACE_TRACEME, 0, 0, 0) != 0; }' | gcc -o ../debugger -xc -
    echo 'int main(void) { return 0; }' | gcc -fsanitize=leak -o ../sanitized -xc -
    rounds 20000
    local program
    for program in debugger sanitized; do
        git checkout -q irgrind.yml
        sed -i "s|^build: |&$BATS_TEST_TMPDIR/$program; |" irgrind.yml
        gate 1 --against HEAD
        assert_delta 20000
        assert_contains "$output" "the base was not cached: its build cannot be traced"
    done
}

@test "products outside the tree do not spoil it, and a file that is only made once does" {
    local out=$BATS_TEST_TMPDIR/out
    sed -i "s|^build: .*|build: test -f $out.h \\|\\| echo >$out.h; gcc -static -include rounds.h -include $out.h -o $out app.c; cp $out app|" irgrind.yml
    commit
    rounds 20000
    gate 1 --against HEAD
    gate 1 --against HEAD
    assert_contains "$output" "using the cached counts"
    echo '#define ROUNDS 5' >"$out.h"
    gate 0 --against HEAD
    assert_contains "$output" "the cached base was not used: $out.h changed"
}
