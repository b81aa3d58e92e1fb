# Writes irgrind.bash: two tables as functions. complete.bash, which reads them, is appended.

function write_options(name,    i, f, count, flags, list, seen) {
    for (i = 1; i <= items[name]; i++) {
        count = is_option(name SUBSEP i) ? flags_of(name SUBSEP i, flags) : 0
        for (f = 1; f <= count; f++)
            if (flags[f] ~ /^--/ && !seen[flags[f]]++)
                list = list " " flags[f] (value_of(name SUBSEP i) == "" ? "" : "=")
    }
    print "    " name ") echo '" trim(list) (runs_program(name) ? " --" : "") "' ;;" >file
}

# Backwards, so that the plugin's own account of an option comes before its summary in `run`.
function write_values(name,    i, f, count, flags, seen) {
    for (i = items[name]; i > 0; i--) {
        if (!is_option(name SUBSEP i) || value_of(name SUBSEP i) == "")
            continue
        count = flags_of(name SUBSEP i, flags)
        for (f = 1; f <= count; f++)
            if (!seen[flags[f]]++)
                print "    '" name " " flags[f] "') echo '" choices_of(name, name SUBSEP i) "' ;;" >file
    }
}

END {
    file = folder "/irgrind.bash"
    print "# Completion for irgrind, made from its --help.\n# shellcheck shell=bash\n" >file
    print "# _irgrind_words COMMAND\n_irgrind_words() {\n    case $1 in" >file
    for (p = 2; p <= pages; p++) {
        write_options(page_name[p])
        commands = commands page_name[p] " "
    }
    print "    '' | help) echo '" commands "--help --version' ;;\n    esac\n}\n" >file
    print "# _irgrind_values COMMAND OPTION: fails if the option takes no value." >file
    print "_irgrind_values() {\n    case \"$1 $2\" in" >file
    for (p = 2; p <= pages; p++)
        write_values(page_name[p])
    print "    *) return 1 ;;\n    esac\n}\n" >file
}
