# Sourced by the action's scripts.
# shellcheck shell=bash

set -euo pipefail
shopt -s inherit_errexit

# annotate error|warning TEXT: shows the text on the run's page.
annotate() {
    local text=${2//'%'/%25}
    echo "::$1 title=irgrind::${text//[$'\r\n']/ }" >&2
}

die() {
    annotate error "$1"
    exit 2
}

# event FILTER: a value from the event that started the run, or nothing.
event() {
    jq -r "$1 // empty" "$GITHUB_EVENT_PATH"
}

# add_git_config KEY VALUE: for this process and its children, after any that the job has set so.
# Neither a file nor a command line holds the value.
add_git_config() {
    local count=${GIT_CONFIG_COUNT:-0}
    export "GIT_CONFIG_KEY_$count=$1" "GIT_CONFIG_VALUE_$count=$2" GIT_CONFIG_COUNT=$((count + 1))
}

# git_fetch [OPTION...] -- REMOTE REF...: those alone, and without asking for a password.
git_fetch() {
    GIT_TERMINAL_PROMPT=0 git fetch --quiet --no-tags --no-recurse-submodules "$@"
}

is_shallow() {
    [[ $(git rev-parse --is-shallow-repository) == true ]]
}

# fetch_tip REMOTE REF: without its history in a shallow repository, while a full one stays full.
fetch_tip() {
    if is_shallow; then git_fetch --depth=1 -- "$@"; else git_fetch -- "$@"; fi
}
