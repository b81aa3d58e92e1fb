# Loaded after common by the tests of the GitHub Action. Each starts with a repository, `origin`,
# whose branch main has two benchmarks that spin 100,000 times.
# shellcheck shell=bash disable=SC2034

ACTION=$ROOT/scripts/action
HELPERS=$ROOT/tests/cli/action
PYTHON=/usr/bin/python3 # the one that the system's PyYAML is for

setup_file() {
    gcc -static -o "$BATS_FILE_TMPDIR/subject" "$PROGRAMS/subject.c"
}

setup() {
    needs git jq curl
    "$PYTHON" -c 'import yaml' 2>/dev/null || skip "PyYAML is not installed"
    cd "$BATS_TEST_TMPDIR" || return
    unset "${!GITHUB_@}" "${!GIT_@}" "${!XDG_@}"
    export HOME=$PWD TMPDIR=$PWD STORE=$PWD/store RUNNER_TEMP=$PWD/runner no_proxy='*'
    export GITHUB_EVENT_PATH=$PWD/event.json GITHUB_STEP_SUMMARY=$PWD/summary.md GITHUB_RUN_ID=1
    export GITHUB_REPOSITORY=own/project GITHUB_SERVER_URL=https://forge.invalid GITHUB_SHA=pushed
    printf '[user]\nname = Tester\nemail = tester@example.org\n' >.gitconfig
    git init -q -b main origin
    git -C origin config uploadpack.allowAnySHA1InWant true
    cp "$BATS_FILE_TMPDIR/subject" origin
    commit 100000
}

teardown() {
    [[ ! ${api_pid-} ]] || kill "$api_pid"
}

start_api() {
    echo '[]' >comments.json
    mkfifo address
    "$PYTHON" "$HELPERS/github.py" "$PWD/comments.json" >address 2>api.log 3>&- &
    api_pid=$!
    read -r GITHUB_API_URL <address
    export GITHUB_API_URL
}

# commit TURNS [LINE]: commits a script `first` that spins so often, and a suite with one more line.
commit() {
    echo "exec ./subject spin $1" >origin/first
    printf '%s\n' "${2-}" benchmarks: '- {name: first, command: sh first, collect: spin}' \
        '- {name: second, command: ./subject spin 100000, collect: spin}' >origin/irgrind.yml
    git -C origin add .
    git -C origin commit -q --allow-empty -m "Spin $1 times"
}

id_of() {
    git -C origin rev-parse "$1"
}

# check_out REF: makes `work` as actions/checkout does, with no history.
check_out() {
    rm -rf work
    git init -q work
    git -C work remote add origin "file://$PWD/origin"
    git -C work fetch -q --depth=1 origin "$(id_of "$1")"
    git -C work checkout -q FETCH_HEAD
}

# pull_request TURNS [LINE]: opens or updates one from the branch topic, and checks out its merge.
pull_request() {
    git -C origin checkout -q -B topic main
    commit "$@"
    git -C origin checkout -q -B merged main
    git -C origin merge -q --no-ff -m Merge topic
    git -C origin checkout -q main
    jq -n --arg base "$(id_of main)" --arg head "$(id_of topic)" \
        '{pull_request: {number: 7, base: {sha: $base}, head: {sha: $head}}}' >event.json
    check_out merged
}
