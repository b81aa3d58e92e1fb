#!/usr/bin/env bats
# The gate's reports, each read back by a parser that is not ours.

load ../common
load results

gate() {
    irgrind gate --accept=meant --allow-missing "$@" a b
}

# xml FILE XPATH
xml() {
    xmllint --xpath "$2" "$1"
}

# Renders Markdown as GitHub does, but lets all HTML through, as one XML element.
render() {
    echo "<page>$(cmark-gfm --unsafe -e table -e autolink -e strikethrough "$1")</page>"
}

@test "text has the worst first, the unchanged folded away and the verdict last" {
    results_of_every_kind
    run -1 gate
    assert_equal "$(grep -E '^[A-Z].*\([0-9]\)$' <<<"$output" | tr '\n' ,)" \
        "Regressions (1),Accepted regressions (1),Improvements (1),New (1),Missing from the candidate (1),Within limits (1),"
    assert_contains "$output" "\
worse
+100 instructions (+10.00%) is over the threshold of 0.2%.

Base  Candidate  Delta   Change    Calls  Function
 900      1,010   +110  +12.22%  10 → 11  lex (a.c)
 100         90    -10  -10.00%        1  main (a.c)"
    assert_equal "${lines[-1]}" \
        "Failed: 1 regressed, 1 accepted, 1 improved, 1 new, 1 missing, 1 within limits, 1 unchanged"
    assert_lacks "$output" same
    run -1 gate -v
    assert_contains "$output" same
}

@test "one run writes every format" {
    needs xmllint cmark-gfm
    results_of_every_kind
    run -1 gate --format=markdown:gate.md --format=json:gate.json --format=junit:gate.xml \
        --format=bmf:bmf.json --format=github-benchmark:github.json
    assert_contains "$output" "Failed: 1 regressed"

    render gate.md >page.xml
    assert_contains "$(xml page.xml 'string(/page/h2)')" "Failed: 1 regressed"
    assert_equal "$(xml page.xml '/page/details/table//code/text()')" $'near\nsame'

    assert_equal "$(jq -c '[.format, .verdict, .counts.regressed, (.benchmarks[0] |
        .name, .base, .candidate, .delta, .percent, .threshold, [.functions[].delta])]' gate.json)" \
        '[1,"regression",1,"worse",1000,1100,100,10,"0.2%",[110,-10]]'

    assert_equal "$(xml gate.xml 'concat(//@tests, //@failures, //@errors, //@skipped, count(//testcase))')" 71017
    assert_equal "$(xml gate.xml 'string(//testcase[failure]/@name)')" worse
    assert_contains "$(xml gate.xml 'string(//failure)')" "lex (a.c)"

    assert_equal "$(jq -c '[length, .worse]' bmf.json)" '[6,{"instructions":{"value":1100}}]'
    assert_equal "$(jq -c '[length, .[0]]' github.json)" \
        '[6,{"name":"worse","unit":"instructions","value":1100}]'
}

@test "errors reach JUnit, and no failed count reaches a history" {
    needs xmllint
    results a 'name: ("a", "b"), instructions: 100'
    results b 'name: "a", error: "crashed"' 'name: "b", instructions: 100, counts: [100, 104, 101]'
    edit b '.fingerprint.libc = "cd"'
    run -2 gate --format=junit:gate.xml --format=bmf:bmf.json
    assert_equal "$(xml gate.xml 'concat(//@tests, //@errors, count(//error))')" 322
    assert_equal "$(jq -c . bmf.json)" '{"b":{"instructions":{"value":101,"lower_value":100,"upper_value":104}}}'
}

@test "names stay text in every format" {
    needs xmllint cmark-gfm
    # shellcheck disable=SC1003,SC2016 # it is all meant as text
    local name='<img src=x>|`a`"'\''@me [l](//x) *b* __c__ ~~d~~ www.x.org http://x.org &amp;</pre></details>]]>\'
    export TEXT=$name$'\e[2J'
    results a 'name: (env.TEXT, "- " + env.TEXT, "#" + env.TEXT), instructions: 100, costs: "0:100:100:1"'
    results b 'name: env.TEXT, instructions: 200, costs: "3:200:200:1", functions: {(env.TEXT): "1"},
               exact: false, reasons: [env.TEXT]' \
        'name: ("- " + env.TEXT), error: (env.TEXT + "\n\n" + env.TEXT)' \
        'name: ("#" + env.TEXT), instructions: 100, threshold: "1"'
    edit b '.functions[3] = env.TEXT | .fingerprint.cpu = env.TEXT'
    run -2 gate --accept="x$TEXT" --format=markdown:gate.md --format=json:gate.json \
        --format=junit:gate.xml --format=bmf:bmf.json --format=github-benchmark:github.json
    assert_contains "$output" "$name"'\x1b[2J'
    assert_lacks "$output$(cat gate.md gate.json gate.xml bmf.json github.json)" $'\e'

    render gate.md >page.xml
    assert_equal "$(grep -oE '<[a-z][a-z0-9]*' page.xml | LC_ALL=C sort -u | tr -d '\n')" \
        "<code<details<h2<h3<h4<p<page<pre<summary<table<tbody<td<th<thead<tr"
    assert_equal "$(xml page.xml 'count(//text()[contains(., "@me")][not(ancestor::pre)])')" 0
    assert_equal "$(xml page.xml 'string(//table[2]//tr[1]/td[6])' | sed 's/\xe2\x80\x8b//g')" "$name"'\x1b[2J'

    assert_equal "$(xml gate.xml 'string(//testcase[failure]/@name)')" "$name"'\x1b[2J'
    jq -e '.benchmarks[1] | .name == env.TEXT and .functions[0].name == env.TEXT' gate.json
    jq -e 'has(env.TEXT)' bmf.json
    jq -e '.[0].name == env.TEXT' github.json
}

@test "Markdown fits a comment, and says what it left out" {
    results a 'name: (range(1000) | tostring + "|" * 190), instructions: 100, costs: "0:100:100:1"'
    results b 'name: (range(1000) | tostring + "|" * 190), instructions: 200, costs: "3:200:200:1"'
    edit b '.functions[3] = "f" * 3000'
    local option
    for option in --verbose --full-names; do
        run -1 gate --format=markdown "$option"
        (($(wc -c <<<"$output") < 65536))
        assert_equal "${lines[0]}" "## Failed: 1,000 regressed"
        assert_contains "$output" fffff
        assert_contains "$output" "more not listed"
    done
}

@test "a report replaces no input, and a bad path costs no other file" {
    results_of_every_kind
    echo kept >gate.md
    run -2 gate --format=json:a/results.json
    assert_contains "$output" "would replace a/results.json"
    run -2 gate --format=markdown:gate.md --format=json:absent/gate.json
    run -2 gate --format=markdown:gate.md --format=json:./gate.md
    assert_contains "$output" "two formats would go to"
    run -2 gate --format=markdown:new.md --format=json:./new.md
    assert_equal "$(cat gate.md) $(echo * .irgrind*)" "kept a b gate.md .irgrind*"
    run -2 gate --format=markdown --format=json
    assert_contains "$output" "only one format can go to standard output"
    run -2 gate --format=yaml
    assert_contains "$output" "takes text, markdown"
    run -2 gate --format=json:/dev/full
    assert_contains "$output" "No space left"
}
