#!/usr/bin/env bats
# `spin N` executes 2N + 1 instructions.

load ../common
load subject

@test "counts are exact for a function, a process tree and labelled dumps" {
    suite 'name: one, command: ./subject spin 1000, collect: spin, max: 1.5M, functions: {sp*: 5 %}' \
        'name: tree, command: ./subject spin 10 child 100, collect: spin' \
        'name: parts, command: ./subject spin 1 dump a spin 20 dump "b c" spin 300 dump a spin 4000,
           collect: spin, threshold: 7'
    run -0 irgrind bench -o out
    assert_contains "$output" "2,001  one"
    assert_equal "$(jq -c '[.benchmarks[] | [.name, .instructions, .threshold]]' out/results.json)" \
        '[["one",2001,"0.2%"],["tree",222,"0.2%"],["parts",8646,"7"],["parts/a",604,"7"],["parts/b c",41,"7"]]'
    assert_equal "$(result one '[.max, .functions["sp*"], .exact] | @tsv')" $'1500000\t5%\ttrue'
    grep -qx 'totals: 604' "out/$(result parts/a .profile)"
    grep -qx 'totals: 222' "out/$(result tree .profile)"
    jq -e '.fingerprint | all(.[]; length > 0)' out/results.json
}

@test "results say what was measured, but never the value of a variable that was passed on" {
    printf 123456789 >input # the check value of CRC-32 is cbf43926
    suite 'name: one, command: ./subject spin 1 dump a, collect: spin, stdin: input, env: [SECRET, A=b]' \
        'name: two, command: ./subject'
    SECRET=hunter2 irgrind bench -o out
    assert_equal "$(result one '[.definition, .parent, .iterations] | tojson')" "$(jq -nc '[{
        command: ["./subject", "spin", "1", "dump", "a"], collect: ["spin"], env: ["SECRET", "A=b"],
        stdin: "input", stdin_digest: "crc32:cbf43926"}, null, 1]')"
    assert_equal "$(result one/a '[.definition, .parent] | tojson')" '[null,"one"]'
    assert_lacks "$(cat out/results.json)" hunter2
}

@test "results name their commit and their whole suite" {
    export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_CEILING_DIRECTORIES=$BATS_TEST_TMPDIR
    run_of() {
        irgrind bench --filter="$1" -o ../out >/dev/null 2>&1
        jq -r '.run | "\(.commit) \(.modified) \(.suite)"' ../out/results.json
    }
    suite 'name: one, command: ./subject' 'name: two, command: ./subject spin 1'
    local commit modified first digest
    read -r commit modified first < <(run_of one)
    assert_equal "$commit $modified" "null true"
    git init -q
    git add .
    git -c user.name=Test -c user.email=test@example.org commit -qm Start
    assert_equal "$(run_of two)" "$(git rev-parse HEAD) false $first"
    sed -i 's/spin 1/spin 2/' irgrind.yml
    read -r commit modified digest < <(run_of one)
    assert_equal "$commit $modified" "$(git rev-parse HEAD) true"
    [[ $digest == crc32:* && $digest != "$first" ]]
}

@test "the clock starts at any date that the suite accepts" {
    gcc -xc -o wait - <<'END'
#include <stdio.h>
#include <time.h>
int main(void) {
    const time_t start = time(0);
    clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &(struct timespec){start + 2}, 0);
    return printf("%ld\n", time(0) - start) < 0;
}
END
    suite 'name: late, command: date -u +%F, start-time: 2200-01-01' \
        'name: wait, command: ./wait, start-time: 2200-01-01' \
        'name: last, command: date -u +%F, start-time: 2254-12-31'
    irgrind bench -o out
    assert_equal "$(cat out/profiles/{late,last,wait}.stdout)" $'2200-01-01\n2254-12-31\n2'
    suite 'name: late, command: date, start-time: 2256-01-01'
    run -2 irgrind bench --list
    assert_contains "$output" "irgrind.yml:2:43: '2256-01-01' is too late"
}

@test "labels keep their own profiles where the user's options would combine them" {
    suite 'name: parts, command: ./subject spin 1 dump a spin 20 dump b, collect: spin'
    VALGRIND_OPTS=--combine-dumps=yes irgrind bench --off=options -o out
    grep -qx 'totals: 41' "out/$(result parts/b .profile)"
}

@test "collect: requests counts only what the program asks for" {
    suite 'name: short, command: ./subject spin 9000 toggle spin 200 toggle, collect: requests' \
        'name: long, command: ./subject spin 1000 toggle spin 300 toggle, collect: requests'
    irgrind bench -o out
    assert_equal $(($(result long .instructions) - $(result short .instructions))) 200
    (($(result short .instructions) < 2000))
}

@test "a function limit goes by the name that the gate sees, without a clone's suffix" {
    objcopy --redefine-sym spin=spin.isra.0 subject
    suite 'name: plain, command: ./subject spin 1, functions: {spin: 1%}' \
        'name: suffix, command: ./subject spin 1, functions: {spin.isra.0: 1%}'
    run -2 irgrind bench -o out
    assert_equal "$(result plain .error)" null
    assert_contains "$(result suffix .error)" "no suffix such as"
}

@test "each kind of failure is an error, and the others still run" {
    suite 'name: status, command: ./subject fail "bad <input>"' \
        'name: crash, command: ./subject crash' \
        'name: absent, command: ./absent' \
        'name: unmatched, command: ./subject spin 1, collect: [spin, spim]' \
        'name: limit, command: ./subject spin 1, functions: {spim: 1%}' \
        'name: nothing, command: ./subject, collect: requests' \
        'name: setup, command: ./subject, setup: "echo no data >&2; false; true"' \
        'name: stdin, command: ./subject, stdin: absent' \
        'name: cwd, command: ./subject, cwd: absent' \
        'name: clash, command: ./subject dump x' 'name: clash/x, command: ./subject' \
        'name: fine, command: ./subject spin 1, collect: spin'
    run -2 irgrind bench -o out
    assert_contains "$output" $'status: exited with status 3\n    bad <input>'
    assert_contains "$output" "crash: was killed by signal 11"
    assert_contains "$(result absent .error)" "./absent: No such file"
    assert_contains "$output" "unmatched: ran no function that matches \`collect: spim\`"
    assert_contains "$output" "limit: counted no function that matches \`spim\`"
    assert_contains "$output" "nothing: counted nothing"
    assert_contains "$output" $'setup: its setup exited with status 1\n    no data'
    assert_contains "$output" "stdin: cannot read its stdin"
    assert_contains "$output" "cwd: cannot enter its cwd"
    assert_contains "$output" "clash/x: is the name of a labelled dump"
    assert_equal "$(jq -c '[.benchmarks[] | select(.instructions) | .name]' out/results.json)" \
        '["clash","fine"]'
}

@test "the same bytes come from another directory, environment and number of jobs" {
    needs_namespaces
    suite 'name: a, command: ./subject describe random' 'name: b, command: ./subject child 5'
    irgrind bench -j1 -o ../first
    cp -a . "../a much longer päth %p"
    echo --no-such-option >"../a much longer päth %p/.valgrindrc"
    echo piped | EXTRA=1 VALGRIND_OPTS=--no-such-option \
        irgrind bench -j2 -c ../a*/irgrind.yml -o ../a*/.
    cmp ../first/results.json ../a*/results.json
}

@test "a program sees the fixed surroundings, and its own" {
    needs_namespaces
    mkdir sub
    suite "name: a, command: $PWD/subject describe, cwd: sub, stdin: in, setup: echo \$MINE \$A >in,
           env: [A=1, TZ=CET, PASSED, UNSET]"
    MINE=mine PASSED=on irgrind bench -o out
    assert_equal "$(grep -v "GLIBC_TUNABLES\|LD_BIND_NOW" out/profiles/a.stdout)" "argv0 ../subject
cwd /srv/sub
env HOME=/nonexistent
env LANG=C.UTF-8
env PATH=/usr/local/bin:/usr/bin:/bin
env TZ=CET
env A=1
env PASSED=on
stdin mine 1"
}

@test "the runner's levers can be turned off, and the fingerprint says so" {
    suite 'name: a, command: ./subject describe'
    run -0 bash -c 'echo typed | MINE=1 irgrind bench -o out \
        --off=environment,launcher,stdout,stdin,argv,tunables,directory,pids,binding'
    assert_contains "$output" "argv0 $PWD/subject"$'\n'"cwd $PWD"
    assert_contains "$output" "env MINE=1"
    assert_contains "$output" "stdin typed"
    assert_lacks "$output" GLIBC_TUNABLES
    assert_equal "$(jq -r .fingerprint.levers out/results.json)" \
        entropy,clock,stack,cpu,threads,loader,limits,listings,dates,inodes,host,options

    VALGRIND_OPTS=--no-such-option run -2 irgrind bench -o out --off=environment,options
    assert_contains "$output" no-such-option
}

@test "a benchmark has the same pid in every run, and another benchmark another" {
    unshare -Urmpf --mount-proc true 2>/dev/null || skip "no pid namespaces"
    local command="command: [sh, -c, 'read -r pid _ </proc/self/stat; echo \$\$ \$pid \$PPID']" pid
    suite "name: a, $command" "name: b, $command"
    irgrind bench -o first
    irgrind bench -o out
    read -r pid _ <out/profiles/a.stdout
    assert_equal "$(cat {first,out}/profiles/a.stdout)" "$pid $pid 1"$'\n'"$pid $pid 1"
    run -1 cmp out/profiles/{a,b}.stdout
}

@test "a benchmark in a fresh container does not get a small pid" {
    local fresh=(unshare --map-root-user --pid --fork --mount-proc)
    "${fresh[@]}" true || skip "no pid namespaces"
    suite "name: off, command: [sh, -c, 'echo \$\$'], isolate: no-pids" \
        "name: on, command: [sh, -c, 'echo \$\$'], isolate: no-directory"
    "${fresh[@]}" irgrind bench -j1 -o out
    (($(<out/profiles/off.stdout) < 100))
    (($(<out/profiles/on.stdout) >= 10000))
}

@test "the tunables keep a large memset from counting once per byte" {
    suite 'name: on, command: ./subject fill 65536' \
        'name: off, command: ./subject fill 65536, isolate: no-tunables' \
        'name: idle, command: ./subject fill 00001, isolate: no-tunables'
    irgrind bench -o out
    (($(result off .instructions) - $(result idle .instructions) > 60000)) || skip "no rep here"
    (($(result on .instructions) - $(result idle .instructions) < 20000))
}

@test "programs are found above the suite's folder and in the caller's PATH" {
    mkdir inner ../elsewhere
    cp subject ../elsewhere/tool
    suite 'name: above, command: ../subject spin 1' 'name: path, command: tool spin 2'
    { echo 'collect: spin' && cat irgrind.yml; } >inner/suite.yml
    PATH=$PWD/../elsewhere:$PATH irgrind bench -c inner/suite.yml -o out
    assert_equal "$(jq -c '[.benchmarks[].instructions]' out/results.json)" '[3,5]'
}

@test "a version manager's shim is not counted" {
    mkdir -p ../.pyenv/{bin,shims}
    cp subject ../.pyenv/chosen
    printf '#!/bin/sh\n%s\n' 'exit 9' >../.pyenv/shims/tool
    printf '#!/bin/sh\n%s\n' '[ "$*" = "which tool" ] && cat .version' >../.pyenv/bin/pyenv
    chmod +x ../.pyenv/*/*
    realpath ../.pyenv/chosen >.version
    suite 'name: a, command: tool spin 2, collect: spin' 'name: unknown, command: tool, cwd: ..'
    PATH=$PWD/../.pyenv/shims:$PATH run -2 irgrind bench -o out
    assert_equal "$(result a .instructions)" 5
    assert_contains "$output" "unknown: exited with status 9"
}

@test "a warm-up takes the first run's cost" {
    suite 'name: cold, command: ./subject once a spin 1, collect: spin' \
        'name: warm, command: ./subject once b spin 1, collect: spin, warmup: yes' \
        'name: python, command: ./subject once c.py spin 1, collect: spin'
    irgrind bench -o out
    assert_equal "$(jq -c '[.benchmarks[].instructions]' out/results.json)" '[10004,3,3]'
}

@test "seeds give a count each, and what cannot be pinned is recorded" {
    suite 'name: a, command: ./subject random dump l, collect: spin, seeds: 3' \
        'name: timer, command: ./subject timer' 'name: free, command: ./subject, deterministic: no'
    run -0 irgrind bench -o out
    assert_contains "$output" "over 3 seeds"
    assert_equal "$(result a '.counts | unique | length')" 3
    assert_equal "$(result a/l .counts)" "$(result a .counts)"
    assert_equal "$(result timer '[.exact, (.reasons | length > 0)] | @tsv')" $'false\ttrue'
    assert_equal "$(result free .exact)" false
    irgrind bench --seeds=2 --filter=a -o two
    assert_equal "$(result a .counts two)" "$(result a '.counts[:2]')"
}

@test "filters and shards select, and a missing shard is noticed" {
    suite 'name: a1, command: ./subject' 'name: b, command: ./subject' 'name: a2, command: ./subject'
    assert_equal "$(irgrind bench --list --filter='a*' | xargs)" "a1 a2"
    assert_equal "$(irgrind bench --list --shard 2/2)" b
    run -2 irgrind bench --filter=a -o out
    assert_contains "$output" "no benchmark's name matches 'a'"
    run -2 irgrind bench --shard=3/2 --list

    irgrind bench -o whole
    irgrind bench --shard=1/2 -o shards/1
    run -2 irgrind gate whole shards
    assert_contains "$output" "lacks shard 2/2"
    irgrind bench --shard=2/2 -o shards/2
    irgrind gate whole shards
    cp -r shards/2 shards/again
    run -2 irgrind gate whole shards
    assert_contains "$output" "second shard 2/2"
}

@test "no name or label leaves the folder" {
    suite "name: '.a/é: b', command: ./subject dump ../../../x dump $(printf '%0300d' 1)"
    irgrind bench -o out
    assert_equal "$(find .. -name '*.callgrind' -printf '%h\n' | uniq -c | xargs)" "3 ../project/out/profiles"
    [[ -f "out/profiles/%2Ea%2Fé%3A b.callgrind" ]]
}

@test "init writes a suite that runs, and keeps one that exists" {
    touch Cargo.toml
    irgrind init
    grep -qx 'build: cargo build --release' irgrind.yml
    run -2 irgrind init
    assert_contains "$output" "--force"
    sed -i -E 's/^    # ([a-z]+:)/    \1/' irgrind.yml
    assert_equal "$(irgrind bench --list)" example
    irgrind init --force
    irgrind bench -o out
    (($(result example .instructions) > 0))
}

@test "progress shows on a terminal only" {
    needs script
    suite 'name: a, command: ./subject'
    TERM=xterm run -0 script -qec 'irgrind bench -o out' /dev/null
    assert_contains "$output" "[0/1] a"
    TERM=xterm run -0 irgrind bench -o out
    assert_lacks "$output" "[0/1]"
}
