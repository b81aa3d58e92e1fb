# Reads the help texts that `generate` collects. The page of irgrind itself is called "".
#
#   pages, page_name[1..]     the pages
#   summary[PAGE]             a command's line in the list of commands
#   items[PAGE]               how many items the page has; each is keyed by PAGE and a number:
#     kind                    usage, prose, heading, subheading, entry or example
#     text                    the words; of an entry, its description
#     term                    what an entry describes, such as "-o, --output=FILE"
#     section                 the heading above it

function add(new_kind, new_text, new_term) {
    last = page SUBSEP (++items[page])
    kind[last] = new_kind
    text[last] = new_text
    term[last] = new_term
    section[last] = heading
}

function trim(words) {
    sub(/^ +/, "", words)
    sub(/ +$/, "", words)
    return words
}

# An option's term ends with its last flag and value, and any other at the first wide gap.
function add_entry(line) {
    if (!match(line, /^-[^ ]*(, -[^ ]*)*( [[A-Z][]A-Z]+  )?/))
        match(line, /^([^ ]| [^ ])*/)
    add("entry", trim(substr(line, RLENGTH + 1)), trim(substr(line, 1, RLENGTH)))
}

function continue_last() {
    text[last] = trim(text[last] " " trim($0))
}

$1 == "@version" { version = $3; next }
$1 == "@page" { page = page_name[++pages] = $2; heading = last = ""; next }

# The plugin's options, which are part of Valgrind's help, join the page of `run`.
$1 == "@plugin" { page = "run"; in_valgrind_help = 1; next }
in_valgrind_help {
    if (/^  user options for irgrind:/)
        add("heading", heading = "Plugin options")
    else if (/^$/ || /options for/)
        heading = ""
    else if (heading != "Plugin options")
        next
    else if (/^  [a-z].*:$/)
        add("subheading", toupper(substr($0, 3, 1)) substr($0, 4, length($0) - 4))
    else if (/^    -/)
        add_entry(trim($0))
    else
        continue_last()
    plugin_entries += heading == "Plugin options"
    next
}

/^$/ { heading = last = ""; next }
/^Usage: / || (/^ +irgrind / && kind[last] == "usage") {
    add("usage", substr($0, index($0, "irgrind")))
    next
}
/^[A-Z][A-Za-z ]*:$/ && last == "" { add("heading", heading = substr($0, 1, length($0) - 1)); next }
heading == "Examples" { add("example", substr($0, 3)); next }
heading != "" && /^  [^ ]/ {
    add_entry(trim($0))
    if (page == "" && heading == "Commands")
        summary[term[last]] = text[last]
    next
}
last != "" && kind[last] != "heading" { continue_last(); next }
{ add("prose", trim($0)) }

END {
    if (pages < 2 || !plugin_entries) {
        print "the help of irgrind or of its plugin is missing" >"/dev/stderr"
        exit 1
    }
}

# The rest serves the completions.

function is_option(item) {
    return kind[item] == "entry" && term[item] ~ /^-/ && term[item] !~ /[a-z]N=/
}

# Fills `flags` with an option's spellings, without their values. Returns how many there are.
function flags_of(item, flags,    count, i) {
    count = split(term[item], flags, ", ")
    for (i = 1; i <= count; i++)
        sub(/[[= ].*/, "", flags[i])
    return count
}

# What follows the = of an option that needs a value, or "".
function value_of(item) {
    return match(term[item], /[^[]=/) ? substr(term[item], RSTART + 2) : ""
}

# The terms under the heading that is the plural of `value`, as "Views" is of VIEW.
function terms_under(name, value,    i, list) {
    for (i = 1; i <= items[name]; i++)
        if (kind[name, i] == "entry" && toupper(section[name, i]) == value "S")
            list = list " " term[name, i]
    return trim(list)
}

# The words of a description that is a list, such as "for tables: text, tsv (the default) or json".
function words_listed(words) {
    gsub(/ \([^)]*\)/, "", words)
    sub(/;.*/, "", words)
    sub(/.*: /, "", words)
    return gsub(/,? or |, /, "|", words) && words ~ /^[a-z|]+$/ ? words : ""
}

# What may be typed as the value: "@files", "@folders", some words, or "" if anything may.
function choices_of(name, item,    value, words) {
    value = value_of(item)
    if (value ~ /^(FILE|PATH|PROFILE|RESULTS)$/)
        return "@files"
    if (value == "DIR")
        return "@folders"
    if (value ~ /^(yes|no)$/)
        return "yes no"
    words = value ~ /\|/ ? value : terms_under(name, value)
    if (words == "")
        words = words_listed(text[item])
    gsub(/\|[A-Z]+/, "", words)
    gsub(/\|/, " ", words)
    return words
}

# Whether the command ends with another command line.
function runs_program(name) {
    return text[name, 1] ~ /-- (PROGRAM|COMMAND)/
}
