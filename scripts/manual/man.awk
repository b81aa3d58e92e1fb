# Writes irgrind.1, and irgrind-COMMAND.1 for each command.

function roff(words,    count, pieces, i, out) {
    count = split(words, pieces, "")
    for (i = 1; i <= count; i++)
        out = out (pieces[i] in escapes ? escapes[pieces[i]] : pieces[i])
    return out ~ /^\./ ? "\\&" out : out
}

# `Quoted` words become bold.
function prose(words,    count, pieces, i, out) {
    count = split(roff(words), pieces, "`")
    for (i = 1; i <= count; i++)
        out = out (i % 2 ? pieces[i] : "\\fB" pieces[i] "\\fR")
    return out
}

# Bold, with placeholders in italics.
function synopsis(words,    out) {
    while (match(words, /(^|[^-A-Za-z])[A-Z]+/)) {
        if (substr(words, RSTART, 1) !~ /[A-Z]/) {
            RSTART++
            RLENGTH--
        }
        out = out roff(substr(words, 1, RSTART - 1)) "\\fI" substr(words, RSTART, RLENGTH) "\\fB"
        words = substr(words, RSTART + RLENGTH)
    }
    return "\\fB" out roff(words) "\\fR"
}

function title(name) {
    return name == "" ? "irgrind" : "irgrind-" name
}

function write_item(item, previous, file) {
    if (kind[item] == "prose" && (previous == "usage" || section[item] == "" && previous == "entry"))
        print ".SH " (previous == "usage" ? "DESCRIPTION" : "NOTES") >file
    else if (kind[item] == "prose")
        print ".PP" >file

    if (kind[item] == "usage")
        print synopsis(text[item]) "\n.br" >file
    else if (kind[item] == "heading")
        print ".SH \"" toupper(text[item]) "\"" >file
    else if (kind[item] == "subheading")
        print ".SS \"" roff(text[item]) "\"" >file
    else if (kind[item] == "entry")
        print ".TP\n" synopsis(term[item]) "\n" prose(text[item]) >file
    else if (kind[item] == "example")
        print ".EX\n" roff(text[item]) "\n.EE" >file
    else
        print prose(text[item]) >file
}

function write_page(name,    file, i) {
    file = folder "/" title(name) ".1"
    printf ".TH %s 1 \"\" \"irgrind %s\" \"irgrind manual\"\n.nh\n.ad l\n",
        roff(toupper(title(name))), version >file
    print ".SH NAME\n" roff(title(name) " - " summary[name]) "\n.SH SYNOPSIS" >file
    for (i = 1; i <= items[name]; i++)
        write_item(name SUBSEP i, kind[name, i - 1], file)
    print ".SH \"SEE ALSO\"" >file
    for (i = 1; i <= pages; i++)
        if (page_name[i] != name && (name == "" || page_name[i] == ""))
            print ".BR " roff(title(page_name[i])) " (1)," >file
    print ".BR valgrind (1)" >file
    close(file)
}

END {
    escapes["\\"] = "\\e"
    escapes["-"] = "\\-"
    escapes["'"] = "\\(aq"
    escapes["^"] = "\\(ha"
    escapes["~"] = "\\(ti"
    summary[""] = "count instructions exactly, and fail a change that adds some"
    for (p = 1; p <= pages; p++)
        write_page(page_name[p])
    print ".so man1/irgrind-annotate.1" >(folder "/irgrind_annotate.1")
}
