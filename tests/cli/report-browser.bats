#!/usr/bin/env bats
# The page and the SVG, used in headless Chromium as a person would use them.

load ../common
load report/common

# write_gate_page FILE: 30 benchmarks go from base.out to app.out. The last has an odd name.
write_gate_page() {
    gcc -static -o subject "$PROGRAMS/subject.c"
    echo 'benchmarks: [{name: b, command: ./subject}]' >irgrind.yml
    irgrind bench -o real >/dev/null
    local side
    for side in base:700 app:1000; do
        jq --arg profile "${side%:*}.out" --argjson count "${side#*:}" '.benchmarks |= [.[0] |
            del(.costs) + {$profile, instructions: $count, counts: [$count]} |
            .name = ("b\(range(29))", "z <img src=x> #1")]' real/results.json >"${side%:*}.json"
    done
    run -1 irgrind gate --format=html -o "$1" base.json app.json
}

@test "the page and the flame graph answer to mouse and keyboard" {
    needs chromium jq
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
    seq -f 'app|main|f%g 1' 1000 | make_profile >many.out
    irgrind report -o many.html many.out
    printf 'app|a|b|c|d|e|%s\n' 'main|left 600' 'main|ns::Box<a::B>::right 380' 'exit 20' |
        make_profile >deep.out
    irgrind report -o deep.html deep.out
    irgrind report -o deep.svg deep.out
    irgrind report --focus=dear -o focused.html app.out
    write_gate_page gate.html
    python3 "$HELPERS/page_test.py"
}
