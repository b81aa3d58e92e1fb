# Loaded after common by the tests that gate made-up results.
# shellcheck shell=bash

# results FOLDER ITEM...: writes FOLDER/results.json. Each item is the inside of a jq object. Its
# `costs` name the functions main, hash_a, hash_b and lex by the numbers 0 to 3.
results() {
    local folder=$1 items
    shift
    items=$(printf '{%s},' "$@")
    mkdir -p "$folder"
    jq -n "{format: 1, benchmarks: [${items%,}],
            fingerprint: {irgrind: \"1\", valgrind: \"3\", architecture: \"amd64\", cpu: \"avx2\",
                          libc: \"ab\", levers: \"stack\"},
            functions: [\"main\", \"hash_a\", \"hash_b\", \"lex\"] | map(. + \"\ta.c\tapp\")}" \
        >"$folder/results.json"
}

# edit FOLDER FILTER: applies a jq filter to FOLDER/results.json.
edit() {
    local edited
    edited=$(jq "$2" "$1/results.json")
    echo "$edited" >"$1/results.json"
}

# One benchmark of each outcome but an error, for --accept=meant --allow-missing.
results_of_every_kind() {
    results a 'name: "same", instructions: 500' 'name: "near", instructions: 1000' \
        'name: "worse", instructions: 1000, costs: "0:100:1000:1 3:900:900:10"' \
        'name: "better", instructions: 1000' 'name: "meant", instructions: 1000' \
        'name: "gone", instructions: 7'
    results b 'name: "same", instructions: 500' 'name: "near", instructions: 1001' \
        'name: "fresh", instructions: 9' 'name: "better", instructions: 900' \
        'name: "meant", instructions: 2000' \
        'name: "worse", instructions: 1100, costs: "0:90:1100:1 3:1010:1010:11"'
}
