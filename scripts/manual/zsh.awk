# Writes _irgrind, zsh's completion.

# As the inside of a single-quoted specification.
function spec_text(words,    count, pieces, i, out) {
    count = split(words, pieces, "")
    for (i = 1; i <= count; i++)
        out = out (pieces[i] == "'" ? "'\\''" : (index("[]:\\", pieces[i]) ? "\\" : "") pieces[i])
    return out
}

function action(choices) {
    if (choices ~ /^@/)
        return choices == "@files" ? "_files" : "_files -/"
    return choices == "" ? " " : "(" choices ")"
}

# Backwards, so that the plugin's own account of an option comes before its summary in `run`.
function write_command(name,    i, item, f, count, flags, value, seen) {
    print "    " name ")\n        _arguments -S \\" >file
    for (i = items[name]; i > 0; i--) {
        item = name SUBSEP i
        count = is_option(item) ? flags_of(item, flags) : 0
        value = value_of(item)
        for (f = 1; f <= count; f++)
            if (!seen[flags[f]]++)
                printf "            '*%s%s[%s]%s' \\\n", flags[f],
                    value == "" ? "" : flags[f] ~ /^--/ ? "=-" : "+", spec_text(text[item]),
                    value == "" ? "" : ":" spec_text(value) ":" action(choices_of(name, item)) >file
    }
    if (runs_program(name))
        print "            '*:::command:_normal'" >file
    else
        print "            '*:file:_files'" >file
    print "        ;;" >file
}

END {
    file = folder "/_irgrind"
    print "#compdef irgrind irgrind_annotate\n# Made from irgrind's --help.\n" >file
    print "local -a subcommands=(" >file
    for (p = 2; p <= pages; p++)
        print "    '" page_name[p] ":" spec_text(summary[page_name[p]]) "'" >file
    print ")\n\nif [[ $service == irgrind_annotate ]]; then\n    words[1]=annotate" >file
    print "elif ((CURRENT == 2)) || [[ $words[2] == help ]]; then" >file
    print "    _describe command subcommands\n    return" >file
    print "else\n    shift words\n    ((CURRENT--))\nfi\n\ncase $words[1] in" >file
    for (p = 2; p <= pages; p++)
        write_command(page_name[p])
    print "esac" >file
}
