#!/usr/bin/env bats
# Holds the table of options in docs/callgrind.md to callgrind, the plugin and the shim.
load ../common

setup_file() {
    gcc -g -static -o "$BATS_FILE_TMPDIR/shapes" "$PROGRAMS/shapes.c"
}

# documented VERDICT: the page's options with a verdict that matches.
documented() {
    sed -nE "s/^\| .(--[^ ]*). \| ($1) \|.*/\1/p" "$ROOT/docs/callgrind.md"
}

# example OPTION: the option with a value that has an effect on shapes.c.
example() {
    case $1 in
    *=* | --pop-on-jump) echo "$1" ;;
    --callgrind-out-file) echo "$1=out" ;;
    --I1 | --D1 | --LL | --L2) echo "$1=32768,8,64" ;;
    --separate-recsN) echo "${1%N}3=recurse" ;;
    --*N) echo "${1%N}1=leaf" ;;
    --separate-callers | --separate-recs | --ct-vstart | --dump-every-bb) echo "$1=2" ;;
    --ct-verbose) echo "$1=0" ;;
    --*-before | --*-after | --fn-skip | --toggle-collect) echo "$1=middle" ;;
    --compress-strings | --compress-pos | --dump-line | --*-atstart) echo "$1=no" ;;
    *) echo "$1=yes" ;;
    esac
}

# count FOLDER VALGRIND OPTION...: counts the region of shapes.c into a new folder.
count() {
    rm -rf "$1" && mkdir "$1"
    "$2" -q --tool=callgrind --callgrind-out-file="$1/out" --toggle-collect=region \
        --separate-recs=1 "${@:3}" "$BATS_FILE_TMPDIR/shapes" 2>log
}

# digest FOLDER: its files' names, headers, jumps, self costs and calls. Recursive calls are left
# out, since their inclusive cost differs by design.
digest() {
    local file
    for file in "$1"/*; do
        echo "${file##*/}"
        grep -E '^(part|thread|positions|desc: Trigger|totals):' "$file" || continue
        grep -oE '^(jump|jcnd)=[0-9/]+' "$file" | sort
        grep -oE '^(fn=\(|\+)' "$file" | sort -u
        irgrind annotate --auto=no --threshold=100 --show=Ir --show-percs=no --tree=calling "$file" |
            awk '$2 == "*" { caller = $3 }
                 $1 ~ /^[1-9]/ && ($2 == "*" || ($2 == ">" && $3 != caller)) &&
                     caller ~ /:(leaf|middle|recurse|region)/ { print caller, $1, $2, $3 }' | sort
    done
}

@test "every option in callgrind's help is on the page" {
    local option options page
    page=$'\n'$(documented 'same|different|absent')$'\n'
    options=$(valgrind --tool=callgrind --help-debug |
        awk '/options for/ { ours = /for Callgrind/ } ours && $1 ~ /^--/ { print $1 }' |
        sed 's/=.*//; s/<.*/N/')
    assert_contains "$options" --dump-line
    assert_contains "$options" --ct-vstart
    for option in $options; do
        assert_contains "$page" $'\n'"$option"$'\n'
    done
}

@test "an option called the same gives what callgrind gives" {
    local option shim extra
    shim=$(irgrind shim --print-folder)/valgrind
    for option in $(documented same); do
        extra=()
        [[ $option == --combine-dumps ]] && extra=(--dump-after=middle)
        count theirs valgrind "$(example "$option")" "${extra[@]}"
        count ours "$shim" "$(example "$option")" "${extra[@]}"
        grep -q '^creator: irgrind' ours/out*
        diff <(digest theirs) <(digest ours) || fail "$option differs"
    done
    assert_contains "$(digest ours)" "shapes.c:leaf"
}

@test "jumps between instructions are callgrind's" {
    count theirs valgrind --collect-jumps=yes --dump-instr=yes
    count ours "$(irgrind shim --print-folder)/valgrind" --collect-jumps=yes --dump-instr=yes
    assert_contains "$(digest ours)" jcnd=6/9
    diff <(digest theirs) <(digest ours)
}

@test "an option called different runs irgrind" {
    local option
    for option in $(documented different); do
        count ours "$(irgrind shim --print-folder)/valgrind" "$(example "$option")"
        grep -rq '^creator: irgrind' ours ./out* || fail "$option did not run irgrind"
        rm -f out
    done
    [[ $option ]]
}

# The plugin and the shim each decide what is absent. Neither needs to get as far as a program.
plugin_refuses() {
    ! irgrind run -q --callgrind-out-file=/dev/null "$@" -- "$BATS_FILE_TMPDIR/shapes" 2>/dev/null
}

shim_passes_on() {
    [[ $(irgrind shim -- valgrind --tool=callgrind "$@" --version 2>&1) == *"real callgrind"* ]]
}

@test "an option called absent is refused by the plugin and passed on by the shim" {
    local option
    for option in $(documented absent); do
        plugin_refuses "$(example "$option")" || fail "the plugin takes $option"
        shim_passes_on "$(example "$option")" || fail "the shim keeps $option"
    done
    [[ $option ]]
}

@test "the plugin and the shim agree that the last word on an event decides" {
    local option options=()
    for option in $(documented absent); do
        if grep -qE "^\| .$option. .*.no. is accepted" "$ROOT/docs/callgrind.md"; then
            options+=("$option=yes" "$option=no")
        fi
    done
    assert_contains "${options[*]}" --collect-alloc=no
    options+=(--cache-sim=no)
    run ! plugin_refuses --I1=32768,8,64 --cacheuse=yes "${options[@]}"
    run ! shim_passes_on --I1=32768,8,64 --cacheuse=yes "${options[@]}"
    plugin_refuses --cache-sim=no --simulate-wb=no
    shim_passes_on --cache-sim=no --simulate-wb=no
}
