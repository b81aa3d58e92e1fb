/* The plugin's options, for its parser and --help, and for the man page and completions of `irgrind
 * run`. */
#ifndef IRGRIND_PROTOCOL_PLUGIN_OPTIONS_H
#define IRGRIND_PROTOCOL_PLUGIN_OPTIONS_H

#define PLUGIN_OPTIONS(HEADING, OPTION)                                                           \
    HEADING("what is recorded")                                                                   \
    OPTION("record", "flat|graph|stacks", "self costs; also calls; also whole stacks [graph]", _) \
    OPTION("max-contexts", "N", "merge calling contexts beyond N [2000000]", _)                   \
    OPTION("collect-jumps", "no|yes", "count jumps too [no]", _)                                  \
    OPTION("skip-plt", "no|yes", "give the cost of PLT stubs to their callers [yes]", _)          \
    OPTION("fn-skip", "GLOB", "give a function's cost and calls to its callers", _)               \
    OPTION("skip-direct-rec", "no|yes", "leave out a function's calls to itself [no]", _)         \
    OPTION("separate-threads", "no|yes", "write a file per thread [no]", _)                       \
    OPTION("separate-callers", "N", "name functions after N callers, as f'caller [0]", _)         \
    OPTION("separate-callersN", "GLOB", "the same for some functions", _)                         \
    OPTION("separate-recs", "N", "tell N levels of recursion apart, as f'2 [1]", _)               \
    OPTION("separate-recsN", "GLOB", "the same for some functions", _)                            \
    HEADING("when it is recorded")                                                                \
    OPTION("collect-in", "GLOB", "while a match is active, and in what it starts", _)             \
    OPTION("toggle-collect", "GLOB", "flip collection on entering and leaving a match", _)        \
    OPTION("collect-atstart", "no|yes", "collect from the start [yes, unless a GLOB says when]",  \
           _)                                                                                     \
    OPTION("instr-atstart", "no|yes", "instrument from the start [yes]", _)                       \
    OPTION("zero-before", "GLOB", "forget the costs so far on entering a match", _)               \
    HEADING("the profile")                                                                        \
    OPTION("callgrind-out-file", "FILE", "takes %p, %n and %q{VARIABLE} [callgrind.out.%p]", _)   \
    OPTION("dump-line", "no|yes", "costs per source line [yes]", _)                               \
    OPTION("dump-instr", "no|yes", "costs per instruction [no]", _)                               \
    OPTION("dump-blocks", "no|yes", "costs per basic block [yes with stacks, else no]", _)        \
    OPTION("compress-strings", "no|yes", "write a name once, then its number [yes]", _)           \
    OPTION("compress-pos", "no|yes", "write positions as differences [yes]", _)                   \
    OPTION("combine-dumps", "no|yes", "write all parts to one file [no]", _)                      \
    OPTION("dump-before", "GLOB", "write a part on entering a match", _)                          \
    OPTION("dump-after", "GLOB", "write a part on leaving a match", _)                            \
    OPTION("dump-every-bb", "N", "write a part about every N blocks [0: never]", _)               \
    HEADING("the same count every time")                                                          \
    OPTION("deterministic", "no|yes|LIST",                                                        \
           "pin all or some of entropy,clock,stack,cpu,threads [no]\n(with entropy, keys that "   \
           "the program makes are predictable)",                                                  \
           _)                                                                                     \
    OPTION("seed", "N", "picks the random bytes and the stack offset [0]", _)                     \
    OPTION("start-time", "SECONDS", "the date at start-up, since 1970 [1893456000: 2030]", _)     \
    OPTION("cpus", "N", "the CPUs that the program sees [4]", _)

#endif
