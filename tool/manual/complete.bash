# shellcheck shell=bash disable=SC2154 # completion.c writes the table _irgrind_words above this

# _irgrind_offer CHOICES WORD
_irgrind_offer() {
    case $1 in
    @files) compopt -o default 2>/dev/null ;;
    @folders) compopt -o dirnames 2>/dev/null ;;
    *) mapfile -t COMPREPLY < <(compgen -W "$1" -- "$2") ;;
    esac
    [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace 2>/dev/null
    return 0
}

# _irgrind_program INDEX: completes the command line that starts at that word.
_irgrind_program() {
    if declare -F _command_offset >/dev/null; then
        _command_offset "$1"
        return
    fi
    ((COMP_CWORD > $1)) || mapfile -t COMPREPLY < <(compgen -c -- "${COMP_WORDS[$1]}")
    _irgrind_offer @files
}

_irgrind() {
    local command=${COMP_WORDS[1]} word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]}
    local i words
    COMPREPLY=()
    if [[ $1 == *_annotate ]]; then
        command=annotate
    elif ((COMP_CWORD == 1)); then
        command=help
    fi
    words=${_irgrind_words[${command:-help}]-}

    for ((i = 2; i < COMP_CWORD; i++)); do
        if [[ ${COMP_WORDS[i]} == -- && $words == *' --' ]]; then
            _irgrind_program $((i + 1))
            return
        fi
    done

    # Bash makes three words of --option=value.
    if [[ $word == = ]]; then
        word=
    elif [[ $option == = ]]; then
        option=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    if [[ ${_irgrind_words["$command $option"]+known} ]]; then
        _irgrind_offer "${_irgrind_words["$command $option"]}" "$word"
    elif [[ $word == -* || $command == help ]]; then
        _irgrind_offer "$words" "$word"
    else
        _irgrind_offer @files
    fi
}

complete -F _irgrind irgrind irgrind_annotate
