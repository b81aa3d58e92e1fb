#!/usr/bin/env bats
load ../common

MANUAL=$BUILD/manual

commands() {
    irgrind --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'
}

# Each word on a line of its own, without what the markup stands for.
words() {
    tr -d '`' | grep -oE '[^ ]+'
}

page() {
    groff -man -Tascii -ww -rLL=2000n -P-cbou "$MANUAL/$1.1" 2>>warnings
}

# offered WORD...: what bash offers for the last word, given the words as it splits them.
offered() {
    # shellcheck disable=SC1091
    source "$MANUAL/irgrind.bash"
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _irgrind "$1"
    echo "${COMPREPLY[*]}"
}

# typed LINE: what an interactive zsh makes of the line when Tab is pressed after it.
typed() {
    zsh -f "$BATS_TEST_DIRNAME/manual/type.zsh" "$MANUAL" "$1"
}

@test "each man page has every word of its command's help, in order" {
    needs groff
    local command
    for command in '' $(commands); do
        irgrind help ${command:+"$command"} | sed -E 's/^Usage://; /^[A-Z][A-Za-z -]*:$/d' |
            words >said
        page "irgrind${command:+-$command}" | words >shown
        [[ -s said ]]
        run -1 grep '^<' <(diff --minimal said shown)
    done
    assert_equal "$(<warnings)" ""
}

@test "the page of run has the plugin's options" {
    needs groff
    local option options text
    options=$(irgrind run --help-debug -- true |
        sed -n '/user options for irgrind/,/^$/s/^    \(--[^ ]*\).*/\1/p')
    assert_contains "$options" --separate-threads=
    text=$(page irgrind-run)
    for option in $options; do
        assert_contains "$text" "$option"
    done
    assert_lacks "$text" --vex-iropt-level
}

@test "each option of a command's help is an entry of its man page, and both shells offer it" {
    local command option options
    for command in $(commands); do
        options=$(irgrind help "$command" | sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p')
        assert_contains "$options" --help
        for option in $options; do
            grep -A1 -x '.TP' "$MANUAL/irgrind-$command.1" | grep -qF -- "${option//-/\\-}"
            assert_contains "$(offered irgrind "$command" "$option")" "$option"
            sed -n "/^    $command)/,/;;/p" "$MANUAL/_irgrind" | grep -qE "'\*$option(=-)?\["
        done
    done
}

@test "bash completes commands, options and values" {
    assert_equal "$(offered irgrind an)" annotate
    assert_equal "$(offered irgrind help doc)" doctor
    assert_equal "$(offered irgrind annotate --thr)" --threshold=
    assert_equal "$(offered irgrind_annotate --tree = call)" "caller calling"
    assert_equal "$(offered irgrind annotate --inclusive = n)" no
    assert_equal "$(offered irgrind run --record =)" "flat graph stacks"
    assert_equal "$(offered irgrind run --separate-t)" --separate-threads=
    assert_equal "$(offered irgrind report --view = fl)" "flat flame"
    assert_equal "$(offered irgrind noise --format = '')" "text json"
    assert_contains "$(offered irgrind shim -- irgrind_ann)" irgrind_annotate
    assert_equal "$(offered irgrind run -- ls --rec)" ""
}

@test "zsh completes commands, options, values and files" {
    needs zsh
    touch profile.out
    assert_equal "$(typed 'irgrind an')" "irgrind annotate "
    assert_equal "$(typed 'irgrind run --record=st')" "irgrind run --record=stacks "
    assert_equal "$(typed 'irgrind_annotate --thr')" "irgrind_annotate --threshold="
    assert_equal "$(typed 'irgrind report --view=tree pro')" "irgrind report --view=tree profile.out "
    assert_equal "$(typed 'irgrind shim -- irgrind doc')" "irgrind shim -- irgrind doctor "
    assert_equal "$(typed 'irgrind run -q -- irgrind_an')" "irgrind run -q -- irgrind_annotate "
}
