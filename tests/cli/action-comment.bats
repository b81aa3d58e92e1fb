#!/usr/bin/env bats
load ../common
load action/action

# Starts GitHub, and has waits written down instead of waited.
start() {
    start_github
    stub sleep "echo \"\$1\" >>'$PWD/waits'"
}

# comment TEXT [FAULT...]: writes the comment, against faults as github.py takes them, in jq's syntax.
comment() {
    echo "$1" >text.md
    : >waits
    local IFS=,
    jq -n "[${*:2}]" >faults.json
    GITHUB_TOKEN=${token:-token} "$ACTION/comment" 7 a text.md
}

texts() {
    comments '[.[].body | split("\n")[1]] | join(" ")'
}

@test "the comment is found on a later page, and other people's are left alone" {
    start
    jq -n '[range(100) | {id: ., user: {login: "bob", type: "User"},
        body: "<!-- irgrind: a -->\nquoted"}]' >comments.json
    local text token
    for text in old 'new "é" \n'; do
        for token in personal token; do
            comment "$token $text"
        done
    done
    assert_equal "$(comments '.[100:][].body' | grep -v '^$\|<!--')" \
        'personal new "é" \n'$'\n''token new "é" \n'
    assert_equal "$(comments '.[:100] | map(.body) | unique | length')" 1
}

@test "a server's error or a lost connection is tried again, at any request" {
    start
    local token=personal
    comment Passed
    comment Failed '{request: "GET /user", status: 500}' '{request: "GET /repos", status: 502}' \
        '{request: "GET /repos", status: 200}' '{request: "PATCH"}' '{request: "PATCH", status: 504}'
    assert_equal "$(texts)" Failed
    assert_equal "$(xargs <waits)" "2 4 8 16 32"
}

@test "a POST whose answer was lost is not repeated, and a duplicate keeps no old verdict" {
    start
    comment Passed '{request: "POST", status: 503}' '{request: "POST", done: true}'
    assert_equal "$(texts)" Passed
    echo '[]' >comments.json
    comment Passed '{request: "POST", status: 502, done: true}'
    assert_equal "$(texts)" Passed

    jq '. + map(.id += 1)' <<<"$(<comments.json)" >twice.json
    mv twice.json comments.json
    comment Failed
    assert_equal "$(texts)" "Failed Failed"
}

@test "rate limits are waited out for as long as GitHub says" {
    start
    comment one '{request: "POST", status: 403, message: "You have exceeded a secondary rate limit."}' \
        '{request: "POST", status: 429}' \
        '{request: "GET /user", status: 403, headers: {"retry-after": 17}}' \
        '{request: "POST", status: 429, headers: {"Retry-After": 9}}' \
        '{request: "POST", status: 503, headers: {"Retry-After": 45}}'
    assert_equal "$(texts): $(xargs <waits)" "one: 60 120 17 9 45"

    local start=$EPOCHSECONDS wait
    comment two "{request: \"PATCH\", status: 403,
            headers: {\"x-ratelimit-remaining\": 0, \"x-ratelimit-reset\": $((start + 250))}}" \
        "{request: \"PATCH\", status: 503, headers: {\"Retry-After\": \"$(date -uRd @$((start + 250)))\"}}"
    assert_equal "$(texts) $(wc -l <waits)" "two 2"
    while read -r wait; do
        ((wait <= 250 && wait >= start + 250 - EPOCHSECONDS))
    done <waits
}

@test "a comment that is not written says what GitHub answered, and blames permissions only for that" {
    start
    run -1 comment text '(range(6) | {request: "POST", status: 502, message: "Server Error"})'
    assert_equal "${lines[-1]}" \
        "POST /repos/own/project/issues/7/comments got HTTP 502 (Server Error). That was the last of 6 attempts."
    run -1 comment text '(range(6) | {request: "GET"})'
    assert_contains "${lines[-1]}" "GET /user got no answer: curl: (52)"

    run -1 comment text '{request: "POST", status: 403, headers: {"Retry-After": 3600}}'
    assert_equal "${output#* got }$(<waits)" "HTTP 403. The next attempt would have to wait 3600 s."
    token=expired run -1 comment text
    assert_equal "${output#* got }$(<waits)" "HTTP 401 (Bad credentials)."
    token=fork run -1 comment text
    [[ $output == *"HTTP 403 (Resource not accessible by integration)"*"pull-requests: write"* && ! -s waits ]]
    assert_equal "$(comments length)" 0
}
