# What plugin.bash does otherwise for a build for arm64 on another processor. The tests and the
# compilers run as they are, and each program of arm64 under qemu-user, with the files of SYSROOT
# in place of the machine's.
# shellcheck shell=bash

export SYSROOT=$BUILD/root QEMU_CPU=neoverse-n1
PATH=$ROOT/tests/arm64/bin:/usr/aarch64-linux-gnu/bin:$PATH

gcc() { aarch64-linux-gnu-gcc --sysroot="$SYSROOT" "$@"; }
g++() { aarch64-linux-gnu-g++ --sysroot="$SYSROOT" "$@"; }
irgrind() { natively "$BUILD/irgrind" "$@"; }
irgrind_annotate() { irgrind annotate "$@"; }

natively() {
    qemu-aarch64 -L "$SYSROOT" "$@"
}

steps_of() {
    natively -singlestep -d nochain,exec -D steps "$1" && grep -c ^Trace steps
}

needs() {
    local command
    for command; do
        [[ -x $SYSROOT/usr/bin/${command##*/} ]] || skip "$command is not installed for arm64"
    done
}

not_emulated() {
    skip "under qemu-user, $1"
}
