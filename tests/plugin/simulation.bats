#!/usr/bin/env bats
# Caches, branches, atomic instructions and system time, against callgrind and cachegrind.

load ../common
load plugin

MODELS=('--I1=1024,2,32' '--D1=4096,4,64' '--LL=98304,3,64' --branch-sim=yes)

# rows FILE EVENTS [OPTION...]: annotate's rows for the functions of memory.c, as NAME COST...
rows() {
    irgrind annotate --auto=no --threshold=100 --show-percs=no --show="$2" "${@:3}" "$1" |
        sed -nE 's/,//g; s/ \. / 0 /g; s/ \. / 0 /g; s/^([ 0-9]+) [^ ]*memory.c:([a-z_]+)( \[.*)?$/\2 \1/p' |
        tr -s ' ' | sort
}

all_but_ir() {
    sed -n 's/^events: Ir //p' "$1" | tr ' ' ,
}

# total FILE EVENT
total() {
    awk -v event="$2" '$1 == "events:" { for (i = 2; i <= NF; i++) if ($i == event) column = i }
                       $1 == "totals:" { print $column + 0 }' "$1"
}

@test "each function's events, and each call's, equal callgrind's" {
    needs_callgrinds_calls
    build memory.c -O1 -nostdlib -static
    local options events
    for options in --collect-bus=yes --toggle-collect=region '--D1=512,8,64 --separate-callers=0'; do
        # shellcheck disable=SC2086
        callgrind "${MODELS[@]}" $options --separate-recs=1 ./program 2>/dev/null
        # shellcheck disable=SC2086
        profile "${MODELS[@]}" $options ./program
        diff <(grep '^events:\|^desc: .* cache' stock) <(grep '^events:\|^desc: .* cache' out)
        events=$(all_but_ir out)
        assert_equal "$(rows out "$events" | wc -l)" 7
        diff <(rows stock "$events") <(rows out "$events")
        # Callgrind counts a recursive call at each level.
        diff <(rows stock "$events" --inclusive=yes | grep -v descend) \
            <(rows out "$events" --inclusive=yes | grep -v descend)
    done
}

@test "each line's events equal callgrind's" {
    needs_callgrinds_calls
    build memory.c -O1 -nostdlib -static
    callgrind "${MODELS[@]}" --toggle-collect=region ./program 2>/dev/null
    profile "${MODELS[@]}" --toggle-collect=region ./program
    lines_of() {
        irgrind annotate --show-percs=no --show="$(all_but_ir out)" "$1" | grep ';$' | tr -s ' '
    }
    (($(lines_of out | grep -c '^[ 0.]*[1-9]') > 8))
    diff <(lines_of stock) <(lines_of out)
}

@test "stacks hold every event, and agree with the calls" {
    build memory.c -O1 -nostdlib -static
    profile "${MODELS[@]}" --dump-after=atomically --combine-dumps=yes ./program
    mv out stacks
    profile "${MODELS[@]}" --record=graph ./program
    grep -q '^#:all-events' stacks
    diff <(rows stacks "$(all_but_ir out)" --inclusive=yes) <(rows out "$(all_but_ir out)" --inclusive=yes)
    assert_equal "$(irgrind report --view=folded --event=D1mw stacks | awk '{ sum += $NF } END { print sum }')" \
        "$(total out D1mw)"
}

@test "a real program has callgrind's accesses, and its misses to a thousandth" {
    local command=(sort -R --random-source=/bin/sh -S 1M /etc/services /etc/passwd) event ours theirs
    [[ -r /etc/services ]] || unset 'command[5]'
    local options=('--I1=32768,8,64' '--D1=32768,8,64' '--LL=1048576,16,64' --branch-sim=yes --collect-bus=yes)
    callgrind "${options[@]}" --sim-hints=fallback-llsc "${command[@]}" >/dev/null 2>&1
    profile "${options[@]}" "${command[@]}" >/dev/null
    # Callgrind leaves out the last block, which may be one more miss, and on arm64 has a load.
    assert_equal "$(total out Dr)" $(($(total stock Dr) + $(per_arch 0 1)))
    for event in Dw Bc Bi Ge; do
        assert_equal "$event $(total out $event)" "$event $(total stock $event)"
    done
    for event in I1mr D1mr D1mw ILmr DLmr DLmw Bcm Bim; do
        ours=$(total out $event) theirs=$(total stock $event)
        ((theirs > 0 && (ours - theirs) ** 2 <= (1 + theirs / 1000) ** 2)) || fail "$event: $ours, $theirs"
    done
}

@test "system calls are counted as callgrind counts them, and a sleep takes its time" {
    callgrind --collect-systime=usec sleep 0.05
    profile --collect-systime=usec sleep 0.05
    diff <(grep '^event' stock) <(grep '^event' out)
    assert_equal "$(total out sysCount)" "$(awk '$1 == "summary:" { print $3 }' stock)"
    (($(total out sysTime) >= 50000))
}

@test "with --simulate-outside=no, what ran before a region does not reach into it" {
    build memory.c -O1 -nostdlib -static
    profile '--D1=2097152,8,64' --collect-in=by_rows ./program
    local warm misses
    misses=$(per_arch D1mw D1mr) # an addition to memory is one instruction, or three
    warm=$(total out "$misses")
    profile '--D1=2097152,8,64' --collect-in=by_rows --simulate-outside=no ./program
    # Each line of every second row, of which the first may be shared.
    assert_equal "$warm $(($(total out "$misses") / 256))" "0 $((512 * 4 / 64 + ($(nm program | awk '/matrix/ { print "0x" $1 }') % 64 != 0)))"
}

@test "as cachegrind, it writes cachegrind's file and log" {
    build memory.c -O1 -nostdlib -static
    local options=(--tool=cachegrind --cache-sim=yes "${MODELS[@]}" --vex-guest-chase=no)
    # Paths of one length put the stacks at one address.
    VALGRIND_LIB=$VALGRIND_LIB/././././ valgrind "${options[@]}" --cachegrind-out-file=stock --log-file=stock.log ./program
    VALGRIND_LIB=$VALGRIND_LIB/shim/lib valgrind "${options[@]}" --cachegrind-out-file=out --log-file=out.log ./program
    grep -q irgrind out.log
    diff <(head -5 stock | tr -s ' ') <(head -5 out | tr -s ' ')
    diff <(rows stock "Ir,$(all_but_ir out)") <(rows out "Ir,$(all_but_ir out)")
    diff <(tail -1 stock) <(tail -1 out)
    summary() {
        sed -n 's/^==[0-9]*== //; /refs:/,$p' "$1" | tr -d ' '
    }
    diff <(summary stock.log) <(summary out.log)
}

@test "as cachegrind, a traced exec leaves one file, which agrees with the log" {
    VALGRIND_LIB=$VALGRIND_LIB/shim/lib valgrind --tool=cachegrind --cache-sim=no --trace-children=yes \
        --cachegrind-out-file=out env true 2>log
    assert_equal "$(echo out*)" out
    assert_equal "summary: $(sed -n 's/.*I   refs: *//p' log | tr -d ,)" "$(tail -1 out)"
}

@test "an impossible cache is refused" {
    local option
    for option in --D1=32768,8 --D1=32768,8,48 --I1=40000,8,64 --LL=32768,0,64 --D1=1024,1,16; do
        run -1 profile $option true
        assert_contains "$output" "$option: "
    done
}
