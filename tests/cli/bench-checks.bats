#!/usr/bin/env bats
# What makes a run that seems to succeed an error, and the keys that say how it should end.

load ../common
load subject

@test "a crash of any process is an error, but not an end by SIGPIPE or SIGTERM" {
    local signal items=()
    for signal in SEGV BUS ILL FPE ABRT TERM PIPE; do
        items+=("name: $signal, command: [sh, -c, '(kill -$signal \$(exec sh -c \"echo \\\$PPID\")) | cat']")
    done
    suite "${items[@]}" "name: fault, command: [sh, -c, './subject crash; true']"
    ulimit -c 0
    run -2 irgrind bench -o out
    assert_equal "$(jq -r '[.benchmarks[] | select(.error) | .name] | join(" ")' out/results.json)" "SEGV BUS ILL FPE ABRT fault"
    assert_contains "$(result fault .error)" "ran ./subject, which was killed by signal 11"
    assert_contains "$(result ABRT .error)" "killed by signal 6"
}

@test "a child that cannot be counted is an error, unless the options leave it out" {
    cp subject privileged
    chmod u+s privileged
    # A program for a platform that has no plugin.
    # shellcheck disable=SC2016
    echo '.globl _start; _start: mov $1, %eax; xor %ebx, %ebx; int $0x80' | gcc -m32 -nostdlib -static -o old -xassembler -
    suite "name: privileged, command: [sh, -c, './privileged spin 1; true']" \
        "name: old, command: [sh, -c, './old; true']" "name: absent, command: [sh, -c, './absent; ./irgrind.yml; true']" \
        "name: skipped, command: [sh, -c, './privileged spin 1'], options: --trace-children-skip=*/privileged" \
        "name: by-arg, command: [sh, -c, './privileged spin 1; ./old spin'], options: '--trace-children-skip-by-arg=x,sp?n'" \
        "name: none, command: [sh, -c, './old; true'], options: --trace-children=no" \
        "name: other, command: [sh, -c, './privileged spin 1; ./old; true'], options: --trace-children-skip=./privileged" \
        "name: other-arg, command: [sh, -c, './old; true'], options: --trace-children-skip-by-arg=*old" \
        "name: undone, command: [sh, -c, './old; true'], options: --trace-children=no --trace-children=yes"
    run -2 irgrind bench -o out
    assert_contains "$(result privileged .error)" "privileged, as Valgrind runs no privileged program"
    assert_contains "$(result old .error)" "old, which could not be counted"
    assert_equal "$(result absent .error) $(result skipped .error) $(result by-arg .error) $(result none .error)" "null null null null"
    local name
    for name in other other-arg undone; do
        assert_contains "$(result $name .error)" "old, which could not be counted"
    done
}

@test "a child that is ended as it starts is no error" {
    echo '#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
int main(void) {
    int started[2], child;
    pipe2(started, O_CLOEXEC);
    if (!(child = fork())) execlp("sleep", "sleep", "60", NULL);
    close(started[1]);
    read(started[0], started, 1);
    return kill(child, SIGTERM) || wait(0) != child;
}' | gcc -D_GNU_SOURCE -static -o parent -xc -
    suite 'name: a, command: ./parent, seeds: 3'
    irgrind bench -o out
}

@test "expect and status say how a run must end" {
    local prints="command: [printf, 'a\\0b\\nsum 42\\n']"
    suite "name: matches, $prints, expect: '^sum [0-9]+\$'" "name: differs, $prints, expect: '^42'" \
        "name: three, command: [sh, -c, 'exit 3'], status: 3, warmup: true" 'name: zero, command: ./subject, status: 3'
    run -2 irgrind bench --off=stdout -o out
    assert_equal "$(result matches .error) $(result three .error)" "null null"
    assert_equal "$(result differs .error)" "printed nothing that matches \`expect: ^42\`"
    assert_equal "$(result zero .error)" "exited with status 0, not 3"
    suite 'name: a, command: ./subject, expect: "(a"'
    run -2 irgrind bench -o out
    assert_contains "$output" "irgrind.yml:2:"
}

@test "teardown runs once, also after a failure, and its own failure is an error" {
    suite "name: a, command: [sh, -c, 'echo own >&2'], seeds: 2, teardown: echo a >>log; echo other >&2" \
        'name: b, command: ./subject crash, teardown: echo b >>log; false' \
        'name: c, command: ./subject, teardown: echo why >&2; exit 4'
    ulimit -c 0
    run -2 irgrind bench -j1 -o out
    assert_equal "$(cat log out/profiles/a.stderr)" $'a\nb\nown'
    assert_contains "$(result b .error)" "killed by signal 11"
    assert_equal "$(result c .error)" $'its teardown exited with status 4\nwhy'
}

@test "options reach Valgrind, and when that gives up, the error has its reason" {
    echo '#include <pthread.h>
#include <unistd.h>
void *idle(void *none) { pause(); return none; }
int main(void) { pthread_t id; for (int i = 0; i < 9; i++) pthread_create(&id, 0, idle, 0); }' |
        gcc -static -pthread -o threads -xc -
    suite 'name: enough, command: ./threads' 'name: few, command: ./threads, options: [--max-threads=4]' \
        'name: unknown, command: ./threads, options: --no-such-option'
    run -2 irgrind bench -o out
    assert_equal "$(result enough .error)" null
    assert_contains "$(result few .error)" "Max number of threads is too low"
    assert_lacks "$(result few .error)" "bug report"
    assert_contains "$(result unknown .error)" "--no-such-option"
    suite 'name: a, command: ./threads, options: --tool=none'
    run -2 irgrind bench -o out
    assert_contains "$output" "remove --tool=none"
}

@test "with seeds, a limited function has a count under each" {
    suite 'name: a, command: ./subject spin 100, seeds: 3, floor: 1k, functions: {"spi?": 1%}'
    irgrind bench -o out
    assert_equal "$(result a '[.floor, .function_counts] | tojson')" '[1000,{"spin":[201,201,201]}]'
}

@test "results of an earlier run, of other changes or of a part of the suite do not pass" {
    suite 'name: a, command: ./subject' 'name: b, command: ./subject'
    irgrind bench -o base
    irgrind bench --filter=a -o part
    run -2 irgrind gate part base
    assert_contains "$output" "--filter or --shard left it out"

    echo 0 >source
    git init -q
    git add source
    git -c user.name=Test -c user.email=test@example.org commit -q -m Start
    local shard
    for shard in 1 2; do
        echo "$shard" >source
        irgrind bench --shard="$shard/2" -o "shards/$shard"
    done
    run -2 irgrind gate base shards
    assert_contains "$output" "the shards differ in uncommitted changes"
    irgrind bench --shard=1/2 -o shards/1
    irgrind gate base shards

    run -2 irgrind bench --build --shard=2/2 -o shards/2
    run -2 irgrind gate base shards
    assert_contains "$output" "the latest run into shards/2 failed"
    run -2 irgrind bench -c absent.yml -o base
    run -2 irgrind gate base/results.json part
    assert_contains "$output" "the latest run into base failed"
}

@test "a program that is older than its source gets a warning" {
    echo 'int main(void) { return 0; }' >app.c
    printf '%s\n' 'build: gcc -g -static -o app app.c' 'benchmarks: [{name: a, command: ./app}]' >irgrind.yml
    irgrind bench --build -o out
    run -0 irgrind bench -o out
    assert_lacks "$output" warning
    touch -d yesterday app
    run -0 irgrind bench -o out
    assert_contains "$output" "app is older than its source app.c"
    run -0 irgrind gate out out
    assert_contains "$output" "The candidate may be of an old build: app is older than its source app.c"
}

@test "a process that fails in a pipeline is no improvement, and a changed input is pointed out" {
    suite "name: a, command: [sh, -c, 'sh \$0 | cat', script]"
    echo './subject spin 900000' >script
    irgrind bench -o base
    echo './subject spin 800000' >script
    irgrind bench -o out
    run -0 irgrind gate base out
    assert_contains "$output" "A file that its command names has changed"
    echo './subject spin 800000; ./absent' >script
    irgrind bench -o out
    run -2 irgrind gate base out
    assert_contains "$output" "Only in the candidate, sh exited with status 127."
    irgrind gate --accept=a base out
    run -0 irgrind gate out out
    assert_contains "$output" "On both sides, sh exited with status 127"
    echo './absent 2>/dev/null; true' >script
    irgrind bench -o out
    run -0 irgrind gate out out
    assert_contains "$output" "On both sides, sh exited with status 127"
}

@test "a program that ran natively first is shown the dates that it stored" {
    cat >cached <<'END'
#!/bin/sh
date=$(stat -c %Y:%i input)
[ "$(cat stamp)" = "$date" ] && echo hit
echo "$date" >stamp
END
    chmod +x cached
    touch input stamp
    suite 'name: set-up, command: ./cached, setup: ./cached, expect: hit' \
        'name: warmed, command: sh cached, warmup: yes, expect: hit'
    irgrind bench -j1 -o out
}

@test "a library that fails to load only under the binding lever is reported" {
    echo 'void absent(void); void unused(void) { absent(); }' | gcc -shared -fPIC -Wl,-z,lazy -xc -o plugin.so -
    echo 'int used;' | gcc -shared -fPIC -xc -o sound.so -
    echo '#include <dlfcn.h>
int main(int argc, char **argv) { void *library = dlopen(argv[1], RTLD_LAZY); return library && dlclose(library); }' |
        gcc -xc -o opener -
    suite 'name: bound, command: ./opener ./plugin.so' 'name: sound, command: ./opener ./sound.so' \
        'name: lazy, command: ./opener ./plugin.so, isolate: no-binding'
    irgrind bench -o out
    assert_contains "$(result bound '.reasons[]')" 'plugin.so failed to load'
    assert_equal "$(result sound .exact) $(result lazy .exact)" 'true true'
}
