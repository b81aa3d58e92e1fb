#!/usr/bin/env bats
# Each lever of --deterministic removes its own kind of noise, and the others do not.

load ../common
load plugin

setup_file() {
    cd "$BATS_FILE_TMPDIR" && build unsteady.c -O1 -pthread
}

setup() {
    cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR/program" .
}

# outcome LEVERS ARGUMENT...: what the program printed, then the count of each process.
outcome() {
    rm -f out*
    pinned --deterministic="$1" "${@:2}" || return
    grep -h '^summary:' out* | sort
}

# only_with LEVER PERTURBATION MODE: the count moves with that lever alone off, and not with it on.
only_with() {
    local others=,entropy,clock,stack,cpu,threads first again
    others=${others/,$1/}
    first=$(outcome yes ./program "$3")
    assert_exact
    assert_equal "$("$2" outcome yes ./program "$3")" "$first"

    first=$(outcome "${others#,}" ./program "$3" | grep ^summary)
    for _ in {1..10}; do
        again=$("$2" outcome "${others#,}" ./program "$3" | grep ^summary)
        [[ $again == "$first" ]] || return 0
    done
    fail "without $1, the count was always $first"
}

once_more() {
    "$@"
}

from_a_longer_path() {
    ln -sfn "$VALGRIND_LIB" "a-longer-path-to-the-same-plugin"
    VALGRIND_LIB=$PWD/a-longer-path-to-the-same-plugin "$@"
}

# Call it in a subshell.
on_one_cpu() {
    taskset -cp "$(taskset -cp $BASHPID | grep -oE '[0-9]+$')" $BASHPID >/dev/null && "$@"
}

@test "entropy: getrandom, the devices and AT_RANDOM" {
    only_with entropy once_more entropy
}

@test "entropy: RDRAND" {
    grep -qw rdrand /proc/cpuinfo || skip "the processor lacks it"
    only_with entropy once_more rdrand
}

@test "entropy: RDSEED" {
    grep -qw rdseed /proc/cpuinfo || skip "the processor lacks it"
    only_with entropy once_more rdseed
}

@test "clock: every clock, and the cycle counter" {
    only_with clock once_more clocks
}

@test "stack: its address, and /proc/self/maps" {
    only_with stack from_a_longer_path layout
}

@test "cpu: the number of CPUs" {
    local count
    count=$(nproc)
    ((count > 1)) || skip "there is one CPU"
    only_with cpu on_one_cpu processors
}

@test "threads: a spin-wait" {
    needs_core LOCK
    only_with threads once_more spin_wait
}

@test "threads: a condition variable and a pipe" {
    needs_core LOCK
    first=$(outcome yes ./program condvar piped)
    assert_exact
    assert_equal "$(on_one_cpu outcome yes ./program condvar piped)" "$first"
}

@test "no random value comes twice, in one run or under another seed" {
    pinned ./program entropy children >values
    pinned --seed=1 ./program entropy children >>values
    assert_equal "$(cut -d' ' -f2 values | sort -u | wc -l)" 52
}

@test "children have the same streams in every run" {
    first=$(outcome yes ./program children)
    assert_exact
    assert_equal "$(outcome yes ./program children)" "$first"
}

@test "the seed moves the stack" {
    local usual seeded
    usual=$(pinned ./program layout)
    seeded=$(pinned --seed=1 ./program layout)
    [[ $usual == 'stack '[1-9]* && $seeded == 'stack '[1-9]* ]]
    [[ ${seeded%%$'\n'*} != "${usual%%$'\n'*}" ]]
}

@test "--cpus sets what the program sees" {
    assert_equal "$(pinned --cpus=70 ./program processors | xargs)" \
        'affinity 70 online 70 configured 70 current 0'"$(per_arch ' rdrand 0' '')"
}

@test "the program sees the user's variables and none of Valgrind's, also after exec" {
    local bare=(env -i VALGRIND_LIB="$VALGRIND_LIB" VALGRIND_OPTS=-q A=1 LD_PRELOAD=libm.so.6)
    local tool=("$(command -v valgrind)" --tool=irgrind --deterministic=stack --trace-children=yes)
    for command in env 'env env' 'cat /proc/self/environ'; do
        # shellcheck disable=SC2086 # it is several words
        "${bare[@]}" "${tool[@]}" /usr/bin/$command >seen
        # Debian's valgrind is a shell script, and a shell sets these.
        assert_equal "$(tr '\0' '\n' <seen | grep -vE '^(PWD|SHLVL)=' | sort | xargs)" \
            'A=1 LD_PRELOAD=libm.so.6'
    done
}

@test "/proc/self/maps has the program's mappings alone" {
    run -0 pinned cat /proc/self/maps
    assert_contains "$output" '[stack]'
    assert_contains "$output" /libc.so
    assert_lacks "$output" irgrind-
    assert_lacks "$output" vgpreload
}

@test "the banner warns of predictable keys" {
    run -0 valgrind --tool=irgrind --deterministic=entropy ./program
    assert_contains "$output" 'keys made in this run are predictable'
    run -0 valgrind --tool=irgrind --deterministic=clock ./program
    assert_lacks "$output" predictable
}

@test "levers do not change the count of code that they do not concern" {
    build processes.c -pthread
    pinned --max-threads=600 ./program crowd
    expect '500 100500' call work in_thread
}

@test "a system call that takes several attempts is counted once" {
    profile ./program piped
    local alone
    alone=$(ask_of out self write)
    ((alone > 0))
    pinned ./program piped
    expect "$alone" self write
}

@test "a build that cannot pin the order of threads marks a run that has some" {
    ! has_core LOCK || skip "this build can"
    pinned --deterministic=yes ./program clocks
    assert_exact
    pinned --deterministic=yes ./program condvar
    grep -q '^#:inexact.*cannot pin their order' out
}
