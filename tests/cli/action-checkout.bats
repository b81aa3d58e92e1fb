#!/usr/bin/env bats
# The action on checkouts that lack something: an owner that git trusts, a repository, or submodules.
# shellcheck disable=SC2016 # some text must not be expanded
load ../common
load action/action

# unpack REF [FOLDER]: makes `work` as actions/checkout does without git.
unpack() {
    rm -rf work
    mkdir -p "work/${2-}"
    git -C origin archive "$1" | tar -x -C "work/${2-}"
}

# fetch_step [CONFIG]: runs that step of the action alone.
fetch_step() {
    mkdir -p "$RUNNER_TEMP"
    env -C work GITHUB_OUTPUT="$PWD/outputs" PREFIX_KEY=key WORKFLOW_TOKEN=token INPUT_NAME=irgrind \
        INPUT_CONFIG="${1-irgrind.yml}" INPUT_BASE= INPUT_SHARD= "$ACTION/step" fetch
}

# authorization TOKEN
authorization() {
    echo "AUTHORIZATION: basic $(printf 'x-access-token:%s' "$1" | base64)"
}

# Runs git as someone who can read every repository.
git_as_ada() {
    git -c "http.$GITHUB_SERVER_URL/.extraheader=$(authorization personal)" \
        -c "url.$GITHUB_SERVER_URL/.insteadOf=git@${GITHUB_SERVER_URL#*://}:" "$@"
}

# library NAME TURNS: commits to own/NAME a script `turns` that spins so often.
library() {
    git init -q -b main "own/$1"
    git -C "own/$1" config remote.origin.url "$GITHUB_SERVER_URL/own/$1"
    echo "exec ./subject spin $2 # $1" >"own/$1/turns"
    git -C "own/$1" add turns
    git -C "own/$1" commit -q -m "Spin $2 times"
}

# link REPOSITORY PATH LIBRARY [URL [NAME]]: stages the library's last commit as a submodule.
link() {
    mkdir -p "$1/$2"
    git -C "$1" config -f .gitmodules "submodule.${5-$2}.path" "$2"
    git -C "$1" config -f .gitmodules "submodule.${5-$2}.url" "${4:-../$3}"
    git -C "$1" update-index --add --cacheinfo "160000,$(git -C "own/$3" rev-parse HEAD),$2"
    git -C "$1" add .gitmodules
}

# unlink_all: stages the removal of origin's submodules.
unlink_all() {
    git -C origin ls-files -z --format='%(objectmode) %(path)' | sed -zn 's/^160000 //p' |
        xargs -0 git -C origin rm -q
}

# check_out_submodules [OPTION...]: as actions/checkout does, with `persist-credentials: false`.
check_out_submodules() {
    git -C work remote set-url origin "$GITHUB_SERVER_URL/own/project"
    git_as_ada -C work submodule --quiet update --init --depth=1 "$@"
}

# assert_has GIT-FOLDER LIBRARY REF
assert_has() {
    git --git-dir="work/.git/$1" cat-file -e "$(git -C "own/$2" rev-parse "$3"):turns"
}

@test "a workspace of another user's is trusted, with its submodules, and no configuration changes" {
    prime
    local build='build: test "$(git config job.setting)" = kept && git rev-parse HEAD && cp lib/turns first'
    library lib 100000
    link origin lib lib
    commit 1 "$build"
    library lib 101000
    link origin lib lib
    pull_request 1 "$build"
    check_out_submodules
    cp .gitconfig before
    export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=job.setting GIT_CONFIG_VALUE_0=kept
    export GIT_TEST_ASSUME_DIFFERENT_OWNER=1 # git's own switch, which needs no root
    run -128 git -C work/lib status
    run -1 job options=--filter=first
    assert_contains "$(<summary.md)" +2,000
    cmp .gitconfig before
}

@test "an unpacked archive becomes a checkout, and no file, command line or build sees the token" {
    prime
    printf '%s\n' '/data export-ignore' 'version export-subst' '.gitattributes export-ignore' \
        'irgrind.yml export-ignore' >origin/.gitattributes
    mkdir origin/data
    echo input >origin/data/input
    echo '$Format:%H$' >origin/version
    commit 100000
    pull_request 101000 "build: test -f data/input && env >>$PWD/seen"
    unpack merged
    [[ ! -e work/data && $(<work/version) == "$GITHUB_SHA" ]]
    echo kept >work/earlier-step
    stub git "echo \"\$*\" >>'$PWD/seen'; exec $(command -v git) \"\$@\""

    run -1 job options=--filter=first
    assert_contains "$(<summary.md)" +2,000
    assert_equal "$(git -C work rev-parse HEAD) $(git -C work status --porcelain)" "$GITHUB_SHA ?? earlier-step"
    grep -q ^fetch seen
    grep -q ^PATH= seen
    run -1 grep -rlE "=token$|:token|$(authorization token | cut -d' ' -f3)" seen work runner store .gitconfig
}

@test "an archive may be in a folder, and one of another commit is refused untouched" {
    start_github
    pull_request 101000
    unpack merged "in here"
    fetch_step "in here/irgrind.yml"
    assert_equal "$(ls -A work) $(git -C "work/in here" rev-parse HEAD)" "in here $GITHUB_SHA"
    grep -qx "base=$(id_of main)" outputs

    unpack main
    run -2 fetch_step
    assert_contains "$output" "first is not as in $GITHUB_SHA. Install git in a step before"
    assert_equal "$(cd work && echo .g* && cat first)" $'.g*\nexec ./subject spin 100000'
    run -2 fetch_step absent.yml
    assert_contains "$output" "has no absent.yml"
    GITHUB_REPOSITORY=own/secret run -2 fetch_step
    assert_contains "$output" "cannot be fetched"
    rm work/*
    run -2 fetch_step
    assert_contains "$output" "check out the repository first"
}

@test "the base's commits of changed, moved, replaced, removed and nested submodules are fetched" {
    start_github
    local name
    for name in inner changed moved upstream fork removed; do library "$name" 1; done
    for name in changed moved removed; do
        link "own/$name" inner inner
        library "$name" 2
    done
    link origin changed changed
    link origin "old place" moved "" moved.1
    link origin replaced upstream ../../own/upstream
    link origin removed removed "git@${GITHUB_SERVER_URL#*://}:own/removed" deps/removed
    commit 100000

    library inner 3
    for name in changed moved; do
        link "own/$name" inner inner
        library "$name" 3
    done
    unlink_all
    link origin changed changed
    link origin "new place" moved "" moved.1
    link origin replaced fork
    pull_request 100000
    check_out_submodules --recursive
    run ! assert_has modules/changed changed HEAD~

    run -0 fetch_step
    assert_equal "$output" ""
    assert_has modules/changed changed HEAD~
    assert_has modules/moved.1 moved HEAD~
    assert_has modules/replaced upstream HEAD
    assert_has modules/deps/removed removed HEAD
    for name in changed moved.1 deps/removed; do assert_has "modules/$name/modules/inner" inner HEAD~; done
    assert_equal "$(git -C work status --porcelain)" ""

    # A runner that keeps its workspace may check out the base next.
    git -C work checkout -q "$(id_of main)"
    git_as_ada -C work submodule --quiet update --init --force --recursive removed
    assert_contains "$(<work/removed/inner/turns)" "spin 1 # inner"
}

@test "submodules get the checkout's credentials, and those that are not checked out are left" {
    start_github
    library secret 1
    library unused 1
    link origin secret secret
    link origin unused unused
    link origin local unused "$PWD/own/unused"
    commit 100000
    library unused 2
    unlink_all
    link origin unused unused
    link origin used unused
    pull_request 100000
    run -0 fetch_step
    assert_equal "$output" ""
    [[ ! -e work/.git/modules ]]

    check_out_submodules used
    run -0 fetch_step
    assert_contains "$output" "::warning title=irgrind::cannot fetch commit $(git -C own/secret rev-parse HEAD)"
    assert_contains "$output" "transport 'file' not allowed"
    assert_equal "$(ls work/.git/modules)" used

    git config -f credentials "http.$GITHUB_SERVER_URL/.extraheader" "$(authorization personal)"
    git -C work config "includeIf.gitdir:$PWD/work/.git.path" "$PWD/credentials"
    git -C work prune
    run ! git -C work cat-file -e "$(id_of main)"
    fetch_step
    assert_has modules/secret secret HEAD
    assert_equal "$(cd work/.git/modules && echo *)" "secret used"
}

@test "the gate finds what was fetched, when the change moves one submodule and removes another" {
    prime
    local build='build: cat */lib/turns >first && test -f gone/turns -o -d new'
    library lib 100000
    library gone 1
    link origin old/lib lib "" lib
    link origin gone gone
    commit 1 "$build"
    library lib 101000
    unlink_all
    link origin new/lib lib "" lib
    pull_request 1 "$build"
    check_out_submodules
    run -1 job options=--filter=first
    assert_contains "$(<summary.md)" +2,000
}
