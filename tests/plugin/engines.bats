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

# How many of the program's instructions VEX has translated, by the core's own statistics.
vex_translations() {
    valgrind --tool=irgrind --stats=yes --callgrind-out-file=out "$@" 2>&1 |
        sed -n 's/,//g; s/.*transtab: new *\([0-9]*\).*/\1/p'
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
