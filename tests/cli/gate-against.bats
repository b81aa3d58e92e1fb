#!/usr/bin/env bats
# The gate on real git repositories. A spinner executes 2N + 1 instructions for N rounds.

load ../common

setup() {
    export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 EMAIL=test@example.org
    export GIT_AUTHOR_NAME=Test GIT_COMMITTER_NAME=Test
    export XDG_CACHE_HOME=$BATS_TEST_TMPDIR/cache TMPDIR=$BATS_TEST_TMPDIR/tmp
    mkdir "$TMPDIR" "$BATS_TEST_TMPDIR/project"
    cd "$BATS_TEST_TMPDIR/project" || return
    git init -q -b main
    cp "$PROGRAMS/spin.h" .
    cat >app.c <<'END'
#include "spin.h"
#include <stdio.h>
#include <stdlib.h>
SPINNER(checksum);
static void header(void) { checksum(500000); }
static void body(void) { checksum(ROUNDS); }
int main(void) { header(); body(); return printf("%s %p\n", __FILE__, getenv("ABSENT")) < 0; }
END
    rounds 10000
    echo app >.gitignore
    cat >irgrind.yml <<'END'
build: gcc -g -static -include rounds.h -o app "$PWD/app.c"
benchmarks:
  - {name: app, command: ./app}
END
    commit
}

rounds() {
    echo "#define ROUNDS $1" >rounds.h
}

commit() {
    git add -A
    git commit -q --allow-empty -m Change
}

# gate STATUS OPTION...: leaves the text in $output and the JSON for `verdict`.
gate() {
    run "-$1" irgrind gate --format=json:"$BATS_TEST_TMPDIR/gate.json" "${@:2}"
}

# verdict FILTER
verdict() {
    jq -rc "$1" "$BATS_TEST_TMPDIR/gate.json"
}

# Every file of the checkout and its repository, with its time and contents.
snapshot() {
    find . -printf '%p %T@\n' -type f -exec cksum {} + | sort
}

@test "a no-op is exactly 0 from anywhere, +0.44% fails and names the function, an improvement passes" {
    git switch -q -c topic
    echo '/* A comment. */' >>app.c
    commit
    gate 0 --against main
    assert_equal "$(verdict '.benchmarks[0] | [.status, .delta]')" '["unchanged",0]'
    local base
    base=$(verdict '.benchmarks[0].base')

    git clone -q . "../a clone/with a much longer path"
    (
        cd "../a clone/with a much longer path"
        PADDING=$(seq 500) LANG=C TZ=Asia/Tokyo gate 0 --no-cache --against origin/main
    )
    assert_equal "$(verdict '.benchmarks[0] | [.base, .delta]')" "[$base,0]"

    local more=$((base * 22 / 10000))
    rounds $((10000 + more))
    commit
    gate 1 --against main --format=markdown:../gate.md
    assert_contains "$output" "(+0.44%) is over the threshold of 0.2%"
    assert_contains "$output" ": main → body → checksum"
    # shellcheck disable=SC2016
    assert_contains "$(cat ../gate.md)" '`main` → `body` → `checksum`'
    assert_equal "$(verdict '.benchmarks[0].functions | map([.name, .delta])')" \
        "[[\"checksum\",$((2 * more))]]"

    rounds 5000
    commit
    gate 0 --against main
    assert_equal "$(verdict '.benchmarks[0] | [.status, .delta]')" '["improved",-10000]'
}

@test "the call path follows what grew, not what moved" {
    sed -i 's/^SPINNER.*/&\nSPINNER(pad);/; s/checksum(500000);//; s/checksum(ROUNDS)/checksum(500000); pad(ROUNDS)/' app.c
    rounds 30000
    gate 1 --against HEAD
    assert_equal "$(verdict '.benchmarks[0].call_path | [.functions, .delta]')" '[["main","body","pad"],60001]'
}

@test "a thread's call path starts at its function" {
    cat >app.c <<'END'
#include "spin.h"
#include <pthread.h>
SPINNER(checksum);
static void *worker(void *none) { checksum(ROUNDS); return none; }
int main(void) { pthread_t id; return pthread_create(&id, 0, worker, 0) || pthread_join(id, 0); }
END
    sed -i 's/-static/& -pthread/' irgrind.yml
    commit
    rounds 30000
    gate 1 --against HEAD
    assert_equal "$(verdict '.benchmarks[0].call_path.functions')" '["worker","checksum"]'
}

@test "the working tree counts as it is, and is left as it was" {
    mkdir sub
    git mv app.c spin.h rounds.h irgrind.yml sub
    echo doomed >doomed
    commit
    rm doomed
    echo '#include "untracked.h"' >sub/rounds.h
    echo '#define ROUNDS 20000' >sub/untracked.h
    echo stale >sub/app
    local before
    before=$(snapshot)
    GIT_INDEX_FILE=$PWD/.git/index GIT_DIR=$PWD/.git gate 1 --against HEAD -c sub/irgrind.yml --keep ../kept
    assert_equal "$(verdict '.benchmarks[0].delta')" 20000
    assert_equal "$(snapshot)" "$before"
    assert_equal "$(ls "$TMPDIR")" ""
    run -1 irgrind gate ../kept/base ../kept/candidate
    assert_contains "$output" "main → body → checksum"
    run -0 irgrind annotate --threshold=100 ../kept/candidate/profiles/app.callgrind
    assert_contains "$output" "static void body(void)"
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

@test "REF... is where the branch began, with its submodules, and gets a suite if it has none" {
    git init -q ../part
    (cd ../part && rounds 10000 && commit)
    git -c protocol.file.allow=always submodule -q add ../part part
    echo '#include "part/rounds.h"' >rounds.h
    git rm -q --cached irgrind.yml
    git commit -qam Change
    git branch topic
    echo broken >>app.c
    git commit -qam Change
    git switch -q topic
    (cd part && rounds 13000 && commit)
    gate 1 --against main...
    assert_equal "$(verdict '.benchmarks[0].delta')" 6000
}

@test "the candidate's suite decides the shards" {
    sed -i 's/^  - .*/  - {name: a, command: .\/app}\n  - {name: b, command: .\/app}/' irgrind.yml
    commit
    sed -i 's/^benchmarks:/&\n  - {name: fresh, command: .\/app}/' irgrind.yml
    gate 0 --against HEAD --shard=2/2
    assert_equal "$(verdict '.benchmarks | map([.name, .status])')" '[["a","unchanged"]]'
}

@test "what cannot be measured is an error that names the cause" {
    gate 2 --against absent
    assert_contains "$output" "'absent' names no commit"
    gate 2 --against=--help
    echo broken >>app.c
    gate 2 --against HEAD
    assert_contains "$output" "irgrind: the working tree: "
    commit
    git checkout -q HEAD~ app.c
    gate 2 --against HEAD
    assert_contains "$output" "irgrind: HEAD ($(git rev-parse --short=12 HEAD)): "
    sed -i /^build/d irgrind.yml
    commit
    gate 2 --against HEAD
    assert_contains "$output" "without the files that git ignores"
    rm -rf .git
    GIT_CEILING_DIRECTORIES=$BATS_TEST_TMPDIR gate 2 --against HEAD
    assert_contains "$output" "needs a git checkout"
    assert_equal "$(ls "$TMPDIR")" ""
}

@test "a run that is stopped leaves no build running, no copy and no report" {
    sed -i "s|^build: .*|build: echo \$\$ >$BATS_TEST_TMPDIR/pid; exec sleep 600|" irgrind.yml
    irgrind gate --against HEAD -o report 3>&- &
    local gate=$! status=0
    eventually test -s ../pid
    kill -TERM "$gate"
    wait "$gate" || status=$?
    assert_equal "$status" 143
    is_gone "$(cat ../pid)"
    assert_equal "$(ls "$TMPDIR")$(git status --porcelain)" " M irgrind.yml"
}
