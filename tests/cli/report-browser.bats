#!/usr/bin/env bats
# The page and the SVG, used in headless Chromium as a person would use them.

load ../common
load report/common

@test "the page and the flame graph answer to mouse and keyboard" {
    needs chromium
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
    python3 "$HELPERS/page_test.py"
}
