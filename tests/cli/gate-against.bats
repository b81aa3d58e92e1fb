#!/usr/bin/env bats
# The gate on real git repositories.

load ../common
load repository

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

@test "REF... is where the branch began, with its submodules, and gets a suite if it has none" {
    git init -q ../part
    (cd ../part && rounds 10000 && commit)
    git submodule -q add ../part part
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
    run -2 irgrind gate --against main..HEAD
    assert_contains "$output" "is a range; name one commit, or write 'main...'"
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

@test "the call path is not fooled by a function that was renamed, extracted or inlined" {
    program() {
        printf '%s\n' '#include "spin.h"' 'SPINNER(emit); SPINNER(emit_all); SPINNER(lex); SPINNER(extra);' "$@" >app.c
    }
    path() {
        gate 1 --against HEAD
        assert_equal "$(verdict '.benchmarks[0].call_path | [.functions, .delta]')" "$1"
    }
    program 'void stage(void) { emit(500000); }' 'int main(void) { stage(); lex(1000); }'
    commit
    program 'void stage(void) { emit_all(500000); }' 'int main(void) { stage(); lex(3500); }'
    path '[["main","lex"],5000]'
    program 'void phase(void) { emit(502500); }' 'int main(void) { phase(); lex(1001); }'
    path '[["main","phase","emit"],5000]'
    program 'void stage(void) { emit_all(502500); }' 'int main(void) { stage(); lex(1001); }'
    path '[["main","stage","emit_all"],5000]'
    program 'void part(void) { emit(500000); }' 'void stage(void) { part(); }' 'int main(void) { stage(); lex(3500); }'
    path '[["main","lex"],5000]'
    program 'int main(void) { emit(500000); lex(3500); }'
    path '[["main","lex"],5000]'
    program 'void stage(void) { emit_all(500000); extra(2500); }' 'int main(void) { stage(); lex(1000); }'
    path '[["main","stage","extra"],5001]'
}

@test "the base is counted by the candidate's definition, and by its own for the report" {
    echo '  - {name: other, command: ./app}' >>irgrind.yml
    commit
    sed -i 's/name: app,/& collect: body,/' irgrind.yml
    rounds 20000
    gate 1 --against HEAD --filter=app --keep=../kept
    assert_delta 20000
    (($(verdict '.benchmarks[0].base') < 20100))
    assert_contains "$output" 'By its own, it counts 1,0'
    assert_contains "$output" 'collect: not set → ["body"]'
    run -1 irgrind gate ../kept/base ../kept/candidate
    assert_contains "$output" 'collect: not set → ["body"]'
}

@test "a smaller input hides no regression, and a mistyped one is an error" {
    add_reader
    input data 90000
    sed -i 's/command: .\/app/&, stdin: data/' irgrind.yml
    commit
    input data 50000
    sed -i 's/checksum(rounds)/checksum(rounds + 5000)/' app.c
    gate 1 --against HEAD
    assert_equal "$(verdict '.benchmarks[0].functions[0] | [.name, .delta]')" '["checksum",10000]'
    assert_contains "$output" "stdin_digest: "

    git checkout -q .
    sed -i 's/app, stdin: data/app dta/' irgrind.yml
    gate 2 --against HEAD
    assert_contains "$output" "By its new definition it does far less"
    assert_contains "$output" "no input: No such file or directory"
    gate 0 --against HEAD --accept=app
}

@test "a base that cannot run the new definition is an error until accepted" {
    sed -i 's/^int main(void) {/int main(int argc, char **argv) { if (argc > 1) return 9;/' app.c
    commit
    git checkout -q HEAD~ app.c
    sed -i 's/command: .\/app/& --new/' irgrind.yml
    gate 2 --against HEAD
    assert_contains "$output" "It ran by the candidate's definition."
    gate 0 --against HEAD --accept=app
}

@test "kept results do not outlive a run that failed" {
    gate 0 --against HEAD --keep=../kept
    echo broken >>app.c
    gate 2 --against HEAD --keep=../kept
    run -2 irgrind gate ../kept/base ../kept/candidate
    assert_contains "$output" "the latest run into ../kept/base failed"
}

@test "a full TMPDIR says so" {
    unshare -Urm true 2>/dev/null || skip "no user namespaces"
    head -c 3M /dev/zero >large
    local size
    for size in 4k 2m; do
        # shellcheck disable=SC2016
        run -2 unshare -Urm sh -c 'mount -t tmpfs -o "size=$0" none "$TMPDIR" && irgrind gate --against HEAD' "$size"
        assert_contains "$output" "cannot write in $TMPDIR: No space left on device; make room there, or set TMPDIR"
        assert_lacks "$output" "git checkout"
    done
}

@test "a knob that only the candidate has makes no improvement" {
    sed -i 's/^int main(void) { header();/int main(int argc, char **argv) { if (argc == 1) header();/' app.c
    sed -i 's/command: .\/app/& --quick/' irgrind.yml
    gate 2 --against HEAD
    assert_contains "$output" "The base seems to ignore the change of definition"
}

@test "the base keeps its own suite file when that is renamed" {
    git mv irgrind.yml benchmarks.yml
    sed -i 's/-include rounds.h/-DROUNDS=20000/' benchmarks.yml
    gate 1 --against HEAD -c benchmarks.yml
    assert_delta 20000
}

@test "a setup's input counts as the command's, and a changed driver is pointed out" {
    add_reader
    input source 20000
    echo 'exec ./app data' >run.sh
    suite 'build: gcc -static -o app app.c' 'benchmarks: [{name: app, command: sh run.sh, setup: cp source data}]'
    commit
    input source 9000
    echo >>run.sh
    sed -i 's/^build: gcc/& -O1/' irgrind.yml
    gate 2 --against HEAD
    assert_contains "$output" 'inputs: ["source crc32:'
    assert_contains "$output" "Each side ran its own run.sh."
}

@test "the base may not read what the candidate's benchmarks left outside" {
    local memo=$BATS_TEST_TMPDIR/memo
    local command="[sh, -c, 'cat $memo 2>/dev/null || ./app >$memo']"
    sed -i "s@command: ./app@command: $command@" irgrind.yml
    commit
    gate 2 --against HEAD
    assert_contains "$output" "read $memo as the working tree's benchmarks left it"
    sed -i "s@name: app,@& setup: rm -f $memo,@" irgrind.yml
    commit
    gate 0 --against HEAD
    assert_delta 0
}
