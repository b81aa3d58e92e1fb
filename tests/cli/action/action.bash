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
    export GITHUB_RUN_ATTEMPT=1 GITHUB_REF=refs/heads/main
    export GITHUB_REPOSITORY=own/project GITHUB_SERVER_URL=https://forge.invalid GITHUB_SHA=
    printf '[user]\nname = Tester\nemail = tester@example.org\n' >.gitconfig
    git init -q -b main origin
    git -C origin config uploadpack.allowAnySHA1InWant true
    cp "$BATS_FILE_TMPDIR/subject" origin
    commit 100000
}

teardown() {
    [[ ! ${api_pid-} ]] || kill "$api_pid"
}

# Serves comments.json, and `origin` as the private repository own/project.
start_github() {
    echo '[]' | tee comments.json >faults.json
    mkdir -p own
    ln -s ../origin own/project
    mkfifo address
    "$PYTHON" "$HELPERS/github.py" "$PWD" >address 2>api.log 3>&- &
    api_pid=$!
    read -r GITHUB_SERVER_URL <address
    export GITHUB_API_URL=$GITHUB_SERVER_URL
}

comments() {
    jq -r "$1" comments.json
}

# stub COMMAND SCRIPT
stub() {
    mkdir -p bin
    printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
    [[ $PATH == "$PWD/bin:"* ]] || PATH=$PWD/bin:$PATH
}

# Puts this build in the cache, and lets the action believe that its packages are installed.
prime() {
    PATH=${PATH#"$BUILD:"}
    stub dpkg-query 'echo installed'
    GITHUB_OUTPUT=outputs INPUT_NAME=x INPUT_MERGE=true INPUT_COMMENT=true INPUT_SHARD='' \
        INPUT_OPTIONS='' "$ACTION/step" prepare
    local version cached
    version=$(sed -n 's/^prefix=//p' outputs | tr -d '\n' | sha256sum | cut -c1-8)
    cached=$STORE/caches/refs/heads/main/$version/$(sed -n 's/^prefix-key=//p' outputs)/bin
    mkdir -p "$cached"
    ln -s "$BUILD/irgrind" "$cached"
    start_github
}

# job [INPUT=VALUE...]: runs the action in `work`, on a fresh runner.
job() {
    rm -rf "$RUNNER_TEMP" summary.md
    echo >>runs
    GITHUB_RUN_ID=$(wc -l <runs) env -C work "$PYTHON" "$HELPERS/runner.py" "$ACTION" "$@"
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
    GITHUB_SHA=$(id_of "$1")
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
    GITHUB_REF=refs/pull/7/merge
    check_out merged
}

# push TURNS: adds a commit to main, and checks it out.
push() {
    jq -n --arg before "$(id_of main)" '{before: $before}' >event.json
    commit "$1"
    GITHUB_REF=refs/heads/main
    check_out main
}
