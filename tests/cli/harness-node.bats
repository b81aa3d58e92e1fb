#!/usr/bin/env bats
# tinybench, vitest, and CodSpeed's plugins.

load ../common
load frameworks

setup() {
    [[ -f $ROOT/build/node-frameworks/installed ]] || skip "scripts/test --all-platforms installs node and its frameworks"
    PATH=$ROOT/build/node/bin:$PATH
    mkdir "$BATS_TEST_TMPDIR/project"
    cd "$BATS_TEST_TMPDIR/project" || return
    cp "$FRAMEWORKS"/node/*.js "$FRAMEWORKS/node/package.json" .
    cp -R "$ROOT/build/node-frameworks/node_modules" .
}

# Counts the project, and a copy whose checksum does 10% more, side by side.
count_both() {
    mkdir ../slower
    cp -al . ../slower
    sed -i s/10000/11000/ ../slower/work.js
    irgrind bench -o ../base &
    irgrind bench -c ../slower/irgrind.yml -o ../candidate
    wait $!
}

@test "tinybench: each task counts per call, without its hooks, and fails alone, by its function" {
    suite tinybench 'node tinybench.js'
    count_both
    assert_equal "$(names ../base)" "b/sum b/rows b/låter b/empty"
    assert_count ../base b/empty 1 1500
    local rows
    rows=$(field ../base b/rows instructions)
    assert_near "$(field ../base b/låter instructions)" "$rows" 2
    assert_script_regression ../base ../candidate b/sum checksum

    suite tinybench 'node tinybench.js' 'env: {FAULTS: 1}'
    run -2 irgrind bench -o ../out --filter=b/throws --filter=b/rejects --filter='b/sync/*'
    assert_contains "$(field ../out b/throws error)" "failed: SyntaxError"
    assert_equal "$(field ../out b/rejects error)" "failed: Error: no such row"
    assert_near "$(field ../out b/sync/rows instructions)" "$rows" 2

    cat >rare.js <<'END'
import { Bench } from "tinybench";
let turn = 0;
const spin = (n) => { let sum = 0; while (n--) sum += n; return sum; };
await new Bench().add("once", () => spin(100)).add("refill", () => ++turn % 128 || spin(12800)).run();
END
    suite tinybench 'node rare.js'
    irgrind bench -o ../out
    assert_near "$(field ../out b/refill instructions)" "$(field ../out b/once instructions)" 20

    suite tinybench 'node work.js'
    run -2 irgrind bench -o ../out
    assert_contains "$output" "has no case"
}

@test "vitest: cases are named by file and suite, and one fails alone, by its function" {
    mkdir ../shared
    suite vitest 'npx vitest bench' "env: {TMPDIR: '$BATS_TEST_TMPDIR/shared'}"
    cat >>work.bench.js <<'END'
import { globSync } from "node:fs";
if (globSync(`${process.env.TMPDIR}/*/ssr`).length) throw Error("modules are where other runs put theirs");
process.on("SIGTERM", () => { // as slow to end as on a busy machine
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 900);
  process.reallyExit(0);
});
END
    count_both
    local b=b/work.bench.js
    assert_equal "$(names ../base)" "$b/1000/rows $b/2000/rows $b/sum"
    assert_script_regression ../base ../candidate $b/sum checksum
}

@test "codspeed: the plugin's cases count, and one fails alone, by its function" {
    git init -q # names start at its top
    suite codspeed 'node tinybench.js'
    count_both
    local b=b/tinybench.js:
    assert_equal "$(names ../base)" "$b:sum $b:rows $b:låter $b:empty"
    assert_script_regression ../base ../candidate $b:sum checksum
}
