#!/usr/bin/env bats
# The pages and the SVG, used in headless Chromium and Firefox as a person would use them.

load ../common
load report/common

PYTHON=/usr/bin/python3 # the one that the system's websocket module is for

# In gate.html, 30 benchmarks go from base.out to app.out, the last with an odd name. In long.html,
# 41 functions of one benchmark double, the first with a long name.
write_gate_pages() {
    echo 'benchmarks: [{name: b, command: ./subject, steady: no}]' >irgrind.yml
    irgrind bench -o real >/dev/null
    local side
    for side in base:700 app:1000; do
        jq --arg profile "${side%:*}.out" --argjson count "${side#*:}" '.benchmarks |= [.[0] |
            del(.costs) + {$profile, instructions: $count, counts: [$count]} |
            .name = ("b\(range(29))", "z <img src=x> #1")]' real/results.json >"${side%:*}.json"
    done
    run -1 irgrind gate --format=html -o gate.html base.json app.json
    for side in 1 2; do
        jq --argjson by "$side" '
            .functions = [(range(1; 41) | "f\(.)"), "void fill<\("T" * 100)>(int)" | . + "\tapp.c\tapp"] |
            .benchmarks[0] |= del(.profile, .inner_calls) + {instructions: (861 * $by), counts: [861 * $by],
                costs: [range(41) | "\(.):\((. + 1) * $by):\((. + 1) * $by):1"] | join(" ")}' \
            real/results.json >"long$side.json"
    done
    run -1 irgrind gate --format=html -o long.html long1.json long2.json
}

write_name_pages() {
    local string='std::basic_string<char, std::char_traits<char>, std::allocator<char> >'
    printf 'app|%s\n' 'Less::operator()(int) const 1' 'operator new(unsigned long) 0' 'malloc 2' \
        "shop::Catalogue<$string>::add($string const&) 4" 'operator<<(Log&, std::allocator<int>) 8' \
        'sum(std::vector<int>) 16' 'libm.so^sin 32' 'parse (a.py:3) 37' | make_profile >names.out
    irgrind report -o names.html names.out
    irgrind report -o names.svg names.out
}

write_event_pages() {
    valgrind -q --tool=callgrind --cache-sim=yes --callgrind-out-file=cache.out ./subject 2>/dev/null
    irgrind report -o cache.html cache.out
    printf '%s\n' 'events: Ir Dr' fl=a.c fn=main '1 40 1' cfn=scan 'calls=1 2' '1 60 0' fn=scan '2 60 0' >cold.out
    sed 's/Dr/Dr Dw/; s/60 0/50 7/' cold.out >warm.out
    irgrind diff -o events.html cold.out warm.out
}

write_inlined_page() {
    cat >inlined.c <<'END'
static __attribute__((noipa)) void step(void) {}
static inline __attribute__((always_inline)) void spin(void) { for (int i = 0; i < 1000; i++) step(); }
int main(void) { spin(); }
END
    gcc -g -O1 -static -o inlined inlined.c
    irgrind run -q --callgrind-out-file=inlined.out -- ./inlined
    irgrind report -o inlined.html inlined.out
}

# One line of main goes from one nop to two, below a new comment.
write_code_pages() {
    local side
    for side in nop 'nop; nop'; do
        mkdir "$side"
        (
            cd "$side" || exit
            [[ $side == nop ]] || echo '/* new */' >code.c
            printf '%s\n' 'int main(void) {' "__asm__(\"$side\"); /* <b> */" '}' >>code.c
            gcc -g -O1 -static -o code code.c
            irgrind run -q --collect-in=main --callgrind-out-file=out -- ./code
        )
    done
    irgrind diff -o code.html nop/out 'nop; nop/out'
    irgrind report --base=nop/out --no-source -o no-code.html 'nop; nop/out'
}

setup_file() {
    needs jq
    cd "$BATS_FILE_TMPDIR" || return
    gcc -static -o subject "$PROGRAMS/subject.c"
    example >app.out
    hostile_example >odd.out
    example | sed 's/^\(#:node .*\) 590$/\1 290/; s/^40 660$/40 360/; s/: 1000$/: 700/' |
        grep -v '^#:block' >base.out
    mkdir src
    seq -f 'line %g;' 70 | sed '40s/.*/\tif (a < b) puts("<\/script>"); \/\/ caf\xe9\r/' >src/app.c

    irgrind report --source-dir=src -o app.html app.out
    irgrind report --source-dir=src --no-source -o bare.html app.out
    irgrind report --base=base.out -o change.html app.out
    irgrind report -o app.svg app.out
    irgrind report -o odd.html --title='<b>&amp;' odd.out
    irgrind report -o odd.svg odd.out
    { seq -f 'app|main|f%g 1' 1000 && echo 'app|main|f500 and more 500'; } | make_profile >many.out
    irgrind report -o many.html many.out
    printf 'app|a|b|c|d|e|%s\n' 'main|left 600' 'main|ns::Box<a::B>::right 380' 'exit 20' |
        make_profile >deep.out
    irgrind report -o deep.html deep.out
    irgrind report -o deep.svg deep.out
    irgrind report --focus=dear -o focused.html app.out
    irgrind report --per-thread -o apart.html app.out
    printf 'app|%s\n' 'main 100' 'main|old 500' | make_profile >old.out
    printf 'app|%s\n' 'main 80' 'main|young 300' | make_profile >young.out
    irgrind report --base=old.out -o swap.html young.out
    write_gate_pages
    write_name_pages
    write_event_pages
    write_inlined_page
    write_code_pages
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

@test "the pages and the flame graph work in Chromium" {
    needs chromium
    "$PYTHON" "$HELPERS/page_test.py" chromium
}

@test "the pages and the flame graph work in Firefox" {
    needs firefox-esr
    "$PYTHON" -c 'import websocket' || skip "python3-websocket is not installed"
    "$PYTHON" "$HELPERS/page_test.py" firefox
}
