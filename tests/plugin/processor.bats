#!/usr/bin/env bats
# Under the cpu lever, every processor of arm64 looks the same. qemu provides several.

load ../common
load plugin

setup() {
    [[ ${SYSROOT-} ]] || skip "it takes an emulator of arm64"
    cd "$BATS_TEST_TMPDIR" && build registers.c -static
}

# seen_on CPU LEVERS: what the program prints, its count, and the fingerprint's processor.
seen_on() {
    QEMU_CPU=$1 pinned --deterministic="$2" ./program
    grep -E '^(summary:|#:cpu )' out
}

@test "features, cache lines and the block of DC ZVA are those of a Neoverse N1" {
    local first cpu
    first=$(seen_on neoverse-n1 yes)
    assert_contains "$first" $'hwcap 1fb 0\nctr_el0 8444c004\ndczid_el0 10\ncntfrq_el0 3b9aca00\n'
    assert_contains "$first" '#:cpu arm64 fp asimd aes pmull sha1 sha2 crc32 atomics line=64 page=4096'
    for cpu in max a64fx; do
        assert_equal "$(seen_on $cpu yes)" "$first"
    done
}

@test "what the program can tell apart has another fingerprint" {
    assert_contains "$(seen_on a64fx clock)" 'line=256'
    assert_contains "$(seen_on a64fx clock)" 'ctr_el0 8446c006'
    assert_contains "$(seen_on cortex-a57 yes)" '#:cpu arm64 fp asimd aes pmull sha1 sha2 crc32 line=64'
}
