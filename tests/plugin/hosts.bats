#!/usr/bin/env bats
# The levers for what differs between machines, and between the runs that lead up to one region.

load ../common
load plugin

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    build prelude.c -O1 -static -pthread
    mv program prelude
    build hosts.c -O1 -static
}

setup() {
    cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR"/{program,prelude} .
}

teardown() {
    [[ ! ${in_memory-} ]] || rm -r "$in_memory"
}

# count [OPTION...] PROGRAM...: of a single process.
count() {
    pinned "$@" >printed || return
    sed -n 's/^summary: //p' out
}

# all_but LEVER: prints the option that turns on the others.
all_but() {
    local levers=,entropy,clock,stack,cpu,threads,loader,limits,listings,dates,inodes,host
    levers=${levers/,$1/}
    echo "--deterministic=${levers#,}"
}

# with_cache FILE COMMAND...: runs a function of ours where that file is the loader's cache, in
# namespaces that nothing else sees.
with_cache() {
    export -f count pinned
    # shellcheck disable=SC2016
    unshare -Urm bash -c 'mount --bind "$0" /etc/ld.so.cache && "$@"' "$@"
}

# library PATH STATUS [FLAG...]: its function `answer` returns STATUS.
library() {
    mkdir -p "$(dirname "$1")"
    gcc -shared -fPIC -xc - -xnone -o "$1" -Wl,-soname,"${1##*/}" "${@:3}" <<<"int answer(void) { return $2; }"
}

# cache FILE FOLDER...: of the system's libraries and those.
cache() {
    PATH=$PATH:/sbin ldconfig -X -i -C "$@"
}

@test "loader: other libraries change no count, and those outside the usual folders are found" {
    unshare -Urm true || skip "no user namespaces"
    library own/libinner.so.1 0
    library own/libouter.so.1 3 -Wl,--no-as-needed own/libinner.so.1
    library own/libdeep.so.1 0
    library own/libopened.so.1 4 -Wl,--no-as-needed own/libdeep.so.1
    gcc -xc - -xnone -o linked own/libouter.so.1 -Wl,-rpath-link,own <<<'
        #include <dlfcn.h>
        #include <stdio.h>
        int answer(void);
        int main(void) {
            int (*other)(void) = dlsym(dlopen("libopened.so.1", RTLD_NOW), "answer");
            printf("%d %d\n", answer(), other());
        }'
    gcc -shared -nostdlib -xc /dev/null -o empty
    mkdir other
    for i in {1..200}; do cp empty "other/libnew$i.so.1"; done
    cache few "$PWD/own"
    cache many "$PWD/own" "$PWD/other"

    local first
    first=$(with_cache few count ./linked)
    assert_equal "$(<printed)" "3 4"
    assert_exact
    assert_equal "$(with_cache many count ./linked)" "$first"
    [[ $(with_cache few count "$(all_but loader)" ./linked) != $(with_cache many count "$(all_but loader)" ./linked) ]]

    library own/glibc-hwcaps/x86-64-v2/libouter.so.1 5
    cache tuned "$PWD/own"
    assert_equal "$(with_cache tuned pinned ./linked)" "$(with_cache tuned ./linked)"
}

@test "loader: other programs read the real cache" {
    assert_equal "$(pinned cksum /etc/ld.so.cache)" "$(cksum /etc/ld.so.cache)"
}

@test "limits: the machine's change no count" {
    local first
    first=$(ulimit -n 300 && count ./program close_all)
    assert_exact
    assert_equal "$(ulimit -n 900 && count ./program close_all)" "$first"
    assert_equal "$(ulimit -s 2048 && pinned sh -c 'ulimit -s; ulimit -n' | xargs)" "8192 1024"
    assert_equal "$(ulimit -s 2048 && pinned "$(all_but limits)" sh -c 'ulimit -s')" 2048
    assert_equal "$(pinned grep MemTotal /proc/meminfo | xargs)" "MemTotal: 8388608 kB"
}

@test "limits: those that a program sets hold, also in its children" {
    ./program set_limits
    pinned ./program set_limits
    assert_exact
    run -0 pinned sh -c 'ulimit -n 77; ulimit -n 78 2>/dev/null || grep "open files" /proc/self/limits'
    assert_equal "$(xargs <<<"$output")" "Max open files 77 77 files"
    (ulimit -n 100 && pinned ./program run_out_of_files)
    grep -q '^#:inexact.*ulimit -n' out
}

@test "listings and inodes: a folder looks the same on disk and in memory" {
    in_memory=$(mktemp -d -p /dev/shm)
    mkdir -p disk/sub "$in_memory/sub"
    touch disk/f{1..300} "$in_memory"/f{300..1}
    local list=(-mindepth 1 -printf '%P %y %D %i %n %s %b\n') out=--callgrind-out-file=$PWD/out
    assert_equal "$(cd "$in_memory" && pinned "$out" find "${list[@]}")" "$(cd disk && pinned "$out" find "${list[@]}")"
    assert_exact
    assert_equal "$(pinned ls -f disk | sort)" "$(printf '%s\n' . .. f{1..300} sub | sort)"
    [[ $(pinned "$(all_but listings)" ls -f disk) != $(pinned "$(all_but listings)" ls -f "$in_memory") ]]
}

@test "listings: seekdir, rewinddir and removing entries on the way work" {
    local runner
    for runner in command pinned; do
        mkdir many
        (cd many && touch file-{1..2500})
        $runner ./program seek_in_listing remove_while_listing
    done
    assert_exact
}

@test "inodes: numbers are equal for one file alone, in every process" {
    in_memory=$(mktemp -d -p /dev/shm)
    ./program same_files
    pinned ./program same_files >on-disk
    assert_exact
    cp program "$in_memory"
    (cd "$in_memory" && pinned ./program same_files) | cmp - on-disk
    ln program linked
    run -0 pinned sh -c 'stat -c %i program; stat -c %i prelude linked'
    [[ ${lines[0]} == "${lines[2]}" && ${lines[0]} != "${lines[1]}" ]]
}

@test "dates: when files were made changes no count" {
    touch -d 2001-02-03 a b
    local first
    first=$(count stat -c '%w %x %y %z' a b /etc/passwd)
    assert_exact
    mv printed first
    touch a && touch -r a b
    assert_equal "$(count stat -c '%w %x %y %z' a b /etc/passwd)" "$first"
    cmp first printed
    assert_equal "$(pinned "$(all_but dates)" stat -c %y a)" "$(stat -c %y a)"
}

@test "dates: their order stays, so make builds what it would natively" {
    ./program make_dated_files compare_dated_files
    pinned ./program compare_dated_files
    assert_exact
    printf 'all: fresh stale\nfresh stale: source\n\t@cp source $@; echo $@\n' >Makefile
    touch -d @1700000000.1 stale
    touch -d @1700000000.2 source
    touch -d @1700000000.3 fresh
    assert_equal "$(pinned sh -c 'make -s; make -s; touch source; make -s' | xargs)" "stale fresh stale"
}

@test "dates: Python's cached bytecode is valid exactly when it would be natively" {
    needs /usr/bin/python3
    local import=(/usr/bin/python3 -ESvc 'import module; print(module.value)')
    echo 'value = 1' >module.py
    touch -d @1700000000 module.py
    "${import[@]}" 2>/dev/null
    run -0 pinned "${import[@]}"
    assert_contains "$output" "matches $PWD/module.py"
    assert_lacks "$output" "is stale"

    echo 'value = 2' >module.py
    touch -d @1700000005 module.py
    assert_equal "$(pinned "${import[@]}" 2>/dev/null)" 2
    run -0 "${import[@]}"
    assert_contains "$output" "matches $PWD/module.py"
}

@test "host: its name and kernel, by every way of asking" {
    local files=(/etc/hostname /proc/sys/kernel/{hostname,osrelease})
    assert_equal "$(pinned uname -nrv)" "localhost 5.10.0 #1 SMP"
    assert_equal "$(pinned cat "${files[@]}" | xargs)" "localhost localhost 5.10.0"
    assert_equal "$(pinned wc -c /usr/share/locale/locale.alias)" "0 /usr/share/locale/locale.alias"
    assert_exact
    assert_equal "$(pinned "$(all_but host)" uname -a)" "$(uname -a)"
}

@test "what runs before a region reaches it through neither the clock nor the order of threads" {
    needs_core LOCK
    local scenario first rounds
    for scenario in clocks zeroed deadline threads threads_zeroed; do
        first=$(count --collect-atstart=no ./prelude $scenario 0000010)
        assert_exact
        for rounds in 0123457 3456789; do
            assert_equal "$scenario $(count --collect-atstart=no ./prelude $scenario $rounds)" "$scenario $first"
        done
    done
}

@test "a deadline from before a region holds in it, and code outside can time itself" {
    # A round takes a microsecond and a few dozen instructions.
    run -0 pinned --collect-atstart=no ./prelude deadline 1000000
    ((output > 900 && output < 1000))
    run -0 pinned --collect-atstart=no ./prelude timed_outside 1000000
    ((output > 2001000 && output < 2001100))
}
