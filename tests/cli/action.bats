#!/usr/bin/env bats
# shellcheck disable=SC2016 # some text must not be expanded
load ../common
load action/action

@test "a regression fails the job, and one comment follows the pull request to its fix" {
    prime
    pull_request 101000
    run -1 job
    assert_contains "$output" result=regression
    assert_equal "$(comments '.[].body')" "<!-- irgrind: irgrind -->"$'\n'"$(<summary.md)"
    [[ $(<summary.md) == *first*+2,000*spin*"$(id_of topic)"*/artifacts/irgrind* ]]
    assert_equal "$(cd store/artifacts/irgrind && echo *)" "junit.xml report.html report.json report.md"
    assert_equal "$(git -C work status --porcelain)" ""

    run -0 job accept=$'other\n  fir* \n'
    assert_contains "$output" "using the cached counts"

    pull_request 100000
    run -0 job
    assert_contains "$output" result=pass
    assert_equal "$(comments length)" 1
    assert_contains "$(comments '.[].body')" "$(id_of topic)"
    assert_lacks "$(comments '.[].body')" +2,000
}

@test "an error replaces an earlier pass, and its log stays text" {
    prime
    pull_request 100000
    job
    pull_request 100000 'build: printf "\`\`\`\r@ada <b>\377\n" >&2; false'
    run -2 job
    assert_contains "$output" result=error
    [[ $(comments '.[].body') == *"Nothing was compared."*$'\n    '*'@ada <b>'* ]]
    run -1 grep -vE '^(    |$|### |Nothing|[0-9a-f]+ · )' summary.md

    run -2 job base=absent
    assert_contains "$output" "cannot fetch 'absent'"
    assert_lacks "$(comments '.[].body')" @ada
}

@test "a job that is cancelled or times out replaces an earlier pass" {
    prime
    pull_request 100000
    job options=--filter=second
    CANCEL_AT=gate run -1 job
    assert_contains "$(comments '.[].body')" "Nothing was compared. The job was cancelled"
}

# saved_commits REF: for each cache of counts that its runs saved, the commit in the key and those within.
saved_commits() {
    local cache
    for cache in store/caches/"$1"/*/irgrind-irgrind-*; do
        [[ ! -d $cache ]] || printf '%s\n' "${cache##*/}" "$cache"/base-* | grep -oE '[0-9a-f]{40}' | uniq
    done | sort | xargs
}

@test "a push saves its own commit alone, for the next push and for pull requests" {
    prime
    push 100000
    job options=--filter=first
    assert_equal "$(saved_commits refs/heads/main)" "$(id_of main)"
    push 100000
    run -0 job options=--filter=first
    assert_contains "$output" "using the cached counts"
    assert_equal "$(saved_commits refs/heads/main)" "$(git -C origin rev-list -2 main | sort | xargs)"

    pull_request 101000
    run -1 job options=--filter=first
    assert_contains "$output" "using the cached counts"
    assert_contains "$(<summary.md)" +2,000
    assert_equal "$(saved_commits refs/pull/7/merge)" ""
}

@test "a pull request saves its base alone, and again only when it was counted anew" {
    prime
    pull_request 100000
    job options=--filter=second
    run -0 job options=--filter=second
    assert_contains "$output" "using the cached counts"
    assert_equal "$(saved_commits refs/pull/7/merge)" "$(id_of main)"

    CFLAGS=-O3 run -0 job options=--filter=second
    assert_lacks "$output" "using the cached counts"
    CFLAGS=-O3 run -0 job options=--filter=second
    assert_contains "$output" "using the cached counts"
    assert_equal "$(saved_commits refs/pull/7/merge)" "$(id_of main) $(id_of main)"
}

@test "shards measure, the merging job judges, and a lost shard is an error" {
    prime
    pull_request 101000
    run -0 job shard=1/2
    assert_contains "$output" result=measured
    assert_equal "$(comments length)" 0
    run -2 job merge=true
    assert_contains "$(comments '.[].body')" "lacks shard 2/2"

    job shard=2/2
    rm -rf work
    mkdir work
    run -1 job merge=true
    assert_equal "$(jq -r '.benchmarks[].name' store/artifacts/irgrind/report.json | sort | xargs)" \
        "first second"
    assert_contains "$(comments '.[].body')" +2,000
    run -2 job merge=true name=another
    assert_equal "$(comments length)" 2
}

@test "a comment that cannot be written changes no verdict, and a push writes none" {
    prime
    pull_request 100000
    run -0 job token=fork options=--filter=first
    assert_contains "$output" "::warning title=irgrind::The comment was not written"
    assert_contains "$output" "HTTP 403"
    run -0 job comment=false options=--filter=first

    jq -n --arg before "$(id_of main)" '{before: $before}' >event.json
    run -0 job options=--filter=first
    assert_contains "$(<summary.md)" "$GITHUB_SHA"
    assert_equal "$(comments length)" 0
}

@test "inputs are checked, and are never read as code" {
    prime
    pull_request 100000
    local input text='$(touch ran) `touch ran`"; touch ran #'
    for input in name config base options shard merge comment; do
        run -2 job "$input=$text"
        assert_contains "$output" "$text"
    done
    run -0 job "accept=$text" options=--filter=first
    run -2 job shard=1/2 merge=true
    assert_equal "$(find . -name ran)" ""
}
