# Loaded after repository by the tests of `bisect` and `history`.
# shellcheck shell=bash disable=SC2154 # `run` sets output

# Two benchmarks, whose counts are those of their spinners alone: 2N + 1 for N rounds.
start_history() {
    cat >app.c <<'END'
#include "spin.h"
SPINNER(parse);
SPINNER(print);
int main(int argc, char **argv) { (void)argv; argc > 1 ? print(PRINT) : parse(PARSE); }
END
    suite 'build: gcc -static -include rounds.h -o app app.c' 'benchmarks:' \
        '- {name: parse, command: ./app, collect: parse}' '- {name: print, command: ./app p, collect: print}'
    change start 100000 100000
}

# change TAG PARSE PRINT: commits and tags those rounds. One that is no number does not build.
change() {
    printf '#define PARSE %s\n#define PRINT %s\n' "$2" "$3" >rounds.h
    git add -A
    git commit -q --allow-empty -m "Make it $1"
    git tag "$1"
}

# `parse` steps up at `slow`, or at `broken` before it, and down at `fast`. `print` creeps up by 0.15%
# at a time, which passes its threshold of 0.2%.
known_history() {
    start_history
    change creep 100000 100150
    change crept 100000 100300
    change broken nonsense 100300
    change slow 110000 100300
    change idle 110000 100300
    change fast 105000 100450
}

short() {
    git rev-parse --short=10 "$1"
}

# json FILTER: of $output, with each commit's tag in place of its id.
json() {
    jq -c "$1" <<<"$output" | sed "$(git for-each-ref --format='s/%(objectname)/%(refname:short)/g' refs/tags)"
}
