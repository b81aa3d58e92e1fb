#!/usr/bin/env bats
load ../common

HARNESSES=$BATS_TEST_DIRNAME/harnesses

# Linked statically, programs start several times as fast under Valgrind.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    gcc -g -O1 -static -o peer "$PROGRAMS/peer.c"
    echo 'int main(int count, char **words) { return count - 1; }' | gcc -x c -static -o idle -
}

# A TMPDIR of our own hides everybody else's runs from callgrind_control.
setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export TMPDIR=$PWD HOME=$PWD/home
    mkdir home
    cp "$BATS_FILE_TMPDIR/idle" .
}

creator() {
    sed -n 's/^creator: \([a-z]*\).*/\1/p' "$@" | sort -u
}

# counted_by OPTION...: the tool that the shim's valgrind picks for callgrind with these options.
counted_by() {
    irgrind shim -- valgrind -q --tool=callgrind --callgrind-out-file=out "$@" ./idle 2>notice
    creator out
}

@test "rustls: two runs talk through their pipes, and count what callgrind counts" {
    needs python3 setarch
    run -0 python3 "$HARNESSES/rustls.py" "$BATS_FILE_TMPDIR/peer"
    local expected=$output
    ((lines[0] > 5 * 512))
    assert_equal "$(creator server client)" callgrind
    run -0 irgrind shim -- python3 "$HARNESSES/rustls.py" "$BATS_FILE_TMPDIR/peer"
    assert_equal "$output" "$expected"
    assert_equal "$(creator server client)" irgrind
}

@test "gungraun: a cleared environment, a file per thread, and cache events" {
    needs python3 setarch g++
    g++ -std=c++17 -g -static -pthread -o wrapped "$PROGRAMS/wrapped.cpp"
    run -0 python3 "$HARNESSES/gungraun.py" ./wrapped no
    local counts=${lines[1]}
    [[ $counts =~ ^[1-9][0-9]{4}\ [1-9][0-9]{3}$ ]]

    rm bench.*
    run -0 irgrind shim -- python3 "$HARNESSES/gungraun.py" ./wrapped no
    assert_equal "$output" "Ir"$'\n'"$counts"
    assert_equal "$(creator bench.out*)" irgrind

    rm bench.*
    run -0 irgrind shim -- python3 "$HARNESSES/gungraun.py" ./wrapped yes
    assert_equal "$output" "Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw"$'\n'"$counts"
    assert_equal "$(creator bench.out*)" irgrind
}

@test "CodSpeed: its command line runs irgrind, and a rarer model gets callgrind with a notice" {
    assert_equal "$(counted_by --trace-children=yes --cache-sim=yes --I1=32768,8,64 --D1=32768,8,64 \
        --LL=8388608,16,64 --instr-atstart=no --collect-systime=nsec --compress-strings=no \
        --combine-dumps=yes --dump-line=no --read-inline-info=yes '--trace-children-skip=*esbuild' \
        --obj-skip=/usr/lib/libpython3.so)" irgrind
    grep -qx 'events: Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw sysCount sysTime sysCpuTime' out
    assert_equal "$(counted_by --cacheuse=yes --I1=32768,8,64 --D1=32768,8,64 --LL=1048576,16,64)" callgrind
    grep -qE '^==[0-9]+== irgrind lacks --cacheuse=yes,' notice
}

@test "iai: cachegrind runs irgrind, and its file has one summary" {
    run -0 irgrind shim -- valgrind --tool=cachegrind --I1=32768,8,64 --D1=32768,8,64 \
        --LL=8388608,16,64 --cache-sim=yes --cachegrind-out-file=out ./idle
    assert_contains "$output" irgrind
    grep -qx 'events: Ir I1mr ILmr Dr D1mr DLmr Dw D1mw DLmw' out
    grep -qE '^summary:( [1-9][0-9]*){9}$' out
    assert_contains "$(cg_annotate out)" main
}

@test "PyTorch: the run finds itself, and each repeat's table adds up to callgrind's total" {
    needs python3
    gcc -O1 -shared -fPIC -o bindings.so "$PROGRAMS/bindings.c"
    mkdir bin
    ln -s "$(PATH=/usr/bin:$PATH python3 -c 'import sys; print(sys.executable)')" bin/python
    local path=$PWD/bin:$PATH
    PATH=$path run -0 --separate-stderr python "$HARNESSES/pytorch.py" ./bindings.so
    local first=${lines[0]% *} second=${lines[1]% *}
    ((first > 100 * 50))
    PATH=$path run -0 --separate-stderr irgrind shim -- python "$HARNESSES/pytorch.py" ./bindings.so
    assert_equal "$output" "$first $first"$'\n'"$second $second"
    assert_equal "$(creator timer.out*)" irgrind
}

@test "PHP and Perl: summary follows events, and the log has Valgrind's form" {
    irgrind shim -- valgrind --tool=callgrind --dump-instr=yes --collect-jumps=yes \
        --trace-children=yes --callgrind-out-file=out ./idle 2>log
    local total
    total=$(sed -n '/^events: Ir$/{n;s/^summary: //p}' out)
    ((total > 1000))
    assert_equal "$(sed -n 's/^==[0-9]*== I   refs: *//p' log | tr -d ,)" "$total"
    run -1 grep -vE '^==[0-9]+== ' log
}

@test "other tools pass through, and irgrind also runs under its own name" {
    run -0 irgrind shim -- valgrind ./idle
    assert_contains "$output" Memcheck
    run -0 irgrind shim -- valgrind --tool=callgrind --tool=none ./idle
    assert_contains "$output" Nulgrind
    irgrind shim -- valgrind -q --tool=irgrind --callgrind-out-file=out ./idle
    assert_equal "$(creator out)" irgrind
}

@test "the program's own arguments are not Valgrind's, and its status comes back" {
    run -2 irgrind shim -- valgrind -q --tool=callgrind --callgrind-out-file=out \
        ./idle --cacheuse=yes --tool=none
    assert_equal "$output" ""
    assert_equal "$(creator out)" irgrind
    cp idle ./--cacheuse=yes
    PATH=$PATH:. irgrind shim -- valgrind -q --tool=callgrind --callgrind-out-file=out \
        -- --cacheuse=yes
    assert_equal "$(creator out)" irgrind
}

@test "options also come from VALGRIND_OPTS and the rc files, and the last word counts" {
    echo --simulate-wb=yes >home/.valgrindrc
    assert_equal "$(counted_by)" callgrind
    assert_equal "$(counted_by --command-line-only=yes)" irgrind
    assert_equal "$(VALGRIND_OPTS=--cache-sim=no counted_by)" irgrind
    printf -- '--memcheck:leak-check=full\t--callgrind:collect-alloc=yes\n' >.valgrindrc
    assert_equal "$(counted_by --cache-sim=no)" callgrind
    assert_contains "$(<notice)" --callgrind:collect-alloc=yes
    chmod o+w .valgrindrc
    assert_equal "$(counted_by --cache-sim=no)" irgrind
}

@test "an option addressed to callgrind reaches irgrind" {
    assert_equal "$(counted_by --callgrind:dump-instr=yes)" irgrind
    grep -qx 'positions: instr line' out
}

@test "children are counted by irgrind, but one that asks for more gets callgrind" {
    irgrind shim -- valgrind -q --tool=callgrind --trace-children=yes \
        --callgrind-out-file=traced.%p sh -c './idle; ./idle'
    assert_equal "$(creator traced.*)" irgrind
    assert_equal "$(grep -l '^cmd: *./idle' traced.* | wc -l)" 2
    irgrind shim -- valgrind -q --tool=callgrind --callgrind-out-file=outer \
        sh -c 'valgrind -q --tool=callgrind --collect-alloc=yes --callgrind-out-file=inner ./idle'
    assert_equal "$(creator inner)" callgrind
}

@test "the folder serves without the command, and the command without PATH" {
    env -i "$(irgrind shim --print-folder)/valgrind" -q --tool=callgrind \
        --callgrind-out-file=out ./idle
    assert_equal "$(creator out)" irgrind
    run -0 env -i "$BUILD/irgrind" shim sh -c 'callgrind_annotate --version | cat'
    assert_contains "$output" irgrind_annotate
}

@test "a missing command is an error" {
    run -2 irgrind shim
    assert_contains "$output" "no command to run"
    run -2 irgrind shim -- ./absent
    assert_contains "$output" "cannot start ./absent: No such file"
}
