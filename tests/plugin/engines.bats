#!/usr/bin/env bats
# The direct engine against the processor, Zydis and VEX. IRGRIND_SEED and IRGRIND_PROGRAMS choose
# other random programs, and more.

load ../common
load plugin

ENGINES=$BATS_TEST_DIRNAME/engines

setup() {
    grep -q 'define HAVE_DIRECT_ENGINE' "$BUILD/config.h" || skip 'this build has no direct engine'
    cd "$BATS_TEST_TMPDIR" || return
}

# How many blocks VEX has translated, by the core's own statistics.
count_translations() {
    sed -n 's/,//g; s/.*transtab: new *\([0-9]*\).*/\1/p'
}

vex_translations() {
    valgrind --tool=irgrind --stats=yes --callgrind-out-file=out "$@" 2>&1 | count_translations
}

@test "the direct engine is the default, and leaves little to VEX" {
    local all
    all=$(vex_translations --engine=vex /bin/true)
    (($(vex_translations /bin/true) * 5 < all))
    (($(vex_translations --collect-jumps=yes /bin/true) == all))
    run -1 profile --engine=fast /bin/true
    assert_contains "$output" 'must be direct or vex'
}

@test "the decoder agrees with Zydis on large libraries and on random bytes" {
    [[ -d /usr/include/Zydis ]] || skip 'Zydis is not installed'
    local flags file taken seen
    read -ra flags < <(sed -n 's/^PLUGIN_CPPFLAGS = //p' "$BUILD/Makefile")
    gcc -O2 -I"$ROOT/tool/plugin" "${flags[@]}" -o decoder "$PROGRAMS/decoder.c" \
        "$ROOT/tool/plugin/util/decode_amd64.c" -lZydis
    for file in $(gcc -print-prog-name=cc1) $(gcc -print-file-name=lib{c.so.6,m.so.6,stdc++.so}); do
        objcopy -O binary -j .text "$file" "$(basename "$file").text"
    done
    run -0 ./decoder ./*.text
    read -r taken seen <<<"$output"
    ((seen > 3000000 && taken * 100 > seen * 99))
}

@test "random programs run and count as they single-step, on both engines" {
    grep -qw avx2 /proc/cpuinfo || skip 'they need AVX2'
    gcc -o stepper "$PROGRAMS/stepper.c"
    python3 -BS "$ENGINES/random_programs.py" ./stepper "${IRGRIND_SEED:-1}" "${IRGRIND_PROGRAMS:-15}"
}

@test "real programs, some with threads, get the same profile from both engines" {
    run -0 "$ENGINES/real_programs" '^(ls|awk|seq|xz|perl|lua|sqlite|.*workers)'
    ((output >= 3))
}

@test "a call through the GOT follows its slot, and does not count a stub that it never reached" {
    local flags engine mode
    for flags in '-no-pie -fno-pie -Wl,-z,lazy' -Wl,-z,lazy,-z,ibtplt '-DREAD_ONLY -Wl,-z,now' '-DREAD_ONLY -DTHROUGH_GOT'; do
        # shellcheck disable=SC2086
        build rebinding.c -O1 -Wl,-z,relro $flags
        for mode in flat stacks; do
            for engine in vex direct; do
                pinned --engine=$engine --record=$mode --callgrind-out-file=$engine \
                    ./program overflows rebinds handles passes_two_stubs
            done
            python3 -BS "$ENGINES/same_profile.py" vex direct
        done
        profile ./program rebinds
        expect "200 600" call call_labs negate
    done
}

@test "contexts that outnumber the arcs, or their limit, count the same on both engines" {
    local engine option
    build contexts.c -O2 -fno-ipa-icf
    for option in --max-contexts=1000 --collect-in=b12 --record=stacks; do
        for engine in vex direct; do
            profile --engine=$engine --callgrind-out-file=$engine $option ./program
        done
        python3 -BS "$ENGINES/same_profile.py" vex direct
    done
    # Each of the 2^12 and 2^1 calls of a1 in a round calls a0, which has four instructions.
    local calls=$((100 * 2 ** 12 + 2000000 * 2))
    expect_of direct "$calls $((4 * calls))" call a1 a0
}

@test "neither the direction flag nor what a site did before changes a transfer's count" {
    local engine calls
    build odd_transfers.c -O1
    for engine in vex direct; do
        pinned --engine=$engine --callgrind-out-file=$engine ./program sets_direction changes_kind changes_owner
    done
    python3 -BS "$ENGINES/same_profile.py" vex direct
    profile ./program sets_direction changes_kind
    expect "200000 200000" call calls_backwards leaf
    expect "100 100" call jump leaf

    run -0 profile ./program reports_recursion
    mapfile -t calls < <(sed -n 's/^executed-calls: //p' <<<"$output")
    assert_equal $((calls[1] - calls[0])) 1001
}

@test "bench and the shim take --engine, which changes no count" {
    local engine translations=()
    echo 'benchmarks: [{name: ls, command: ls /usr}]' >irgrind.yml
    for engine in direct vex; do
        run -0 irgrind shim --engine=$engine -- valgrind --tool=callgrind --stats=yes /bin/true
        translations+=("$(count_translations <<<"$output")")
        irgrind bench --engine=$engine -o $engine
    done
    ((translations[0] * 5 < translations[1]))
    assert_equal "$(jq '.benchmarks[].instructions' direct/results.json)" \
        "$(jq '.benchmarks[].instructions' vex/results.json)"
    run -2 irgrind bench --engine=fast
    assert_contains "$output" 'direct or vex'
}

@test "a loop of x87 code moves over to VEX, and counts the same" {
    build workloads/x87.c -O1
    (($(vex_translations ./program 100000) > $(vex_translations ./program 100)))
    for engine in vex direct; do
        profile --engine=$engine --callgrind-out-file=$engine ./program 100000
    done
    python3 -BS "$ENGINES/same_profile.py" vex direct
}

@test "a debugger stops at a breakpoint, and the count stays right" {
    needs gdb
    build workloads/fib.c -O1
    export TMPDIR=$BATS_TEST_TMPDIR
    valgrind --tool=irgrind --callgrind-out-file=out --vgdb-error=0 ./program 12 >/dev/null 2>&1 3>&- &
    run -0 gdb -nx -batch ./program -ex "target remote | vgdb --wait=60 --pid=$!" \
        -ex 'break fib if n == 2' -ex continue -ex delete -ex continue
    wait
    [[ $output =~ Breakpoint\ 1,\ fib.*=2 ]]
    mv out debugged
    profile ./program 12 >/dev/null
    expect_of debugged "$(ask_of out self fib)" self fib
}

@test "an alarm ends a loop of long string instructions, and one that any kind of transfer closes" {
    build endless.c -O1
    for scenario in fills returns jumps calls thunks; do
        run -142 timeout -s KILL 60 valgrind -q --tool=irgrind --callgrind-out-file=out ./program $scenario
    done
}
