/* The plugin's options, for its parser and --help, and for the man page and completions of `irgrind
 * run`. */
#ifndef IRGRIND_PROTOCOL_PLUGIN_OPTIONS_H
#define IRGRIND_PROTOCOL_PLUGIN_OPTIONS_H

#include "protocol/levers.h"

/* OPTION gets a name, its value as --help shows it, the help, and how the plugin stores it, which
 * plugin/options/options.c defines. An N that ends a name stands for a number. */
#define PLUGIN_OPTIONS(HEADING, OPTION)                                                            \
    HEADING("what is recorded")                                                                    \
    OPTION("record", "flat|graph|stacks", "self costs; also calls; also whole stacks [graph]",     \
           CUSTOM(take_record))                                                                    \
    OPTION("max-contexts", "N", "merge calling contexts beyond N [8000000]",                       \
           NUMBER(max_contexts, 1, 1LL << 30))                                                     \
    OPTION("steady", "no|yes", "with stacks: also price libc's routines by their work [no]",       \
           SWITCH(steady))                                                                         \
    OPTION("allocations", "no|yes", "with stacks: also count heap blocks and bytes [no]",          \
           SWITCH(allocations))                                                                    \
    OPTION("syscalls", "no|yes", "with stacks: also count system calls [no]", SWITCH(syscalls))    \
    OPTION("collect-jumps", "no|yes", "count jumps too [no]", SWITCH(collect_jumps))               \
    OPTION("skip-plt", "no|yes", "give the cost of PLT stubs to their callers [yes]",              \
           SWITCH(skip_plt))                                                                       \
    OPTION("perf-map", "no|yes", "take names from the program's /tmp/perf-PID.map [yes]",          \
           SWITCH(perf_map))                                                                       \
    OPTION("fn-skip", "GLOB", "give a function's cost and calls to its callers",                   \
           PATTERN(TRIGGER_SKIP))                                                                  \
    OPTION("obj-skip", "GLOB", "the same for all functions of an object, by its path",             \
           PATTERN(TRIGGER_SKIP_OBJECT))                                                           \
    OPTION("skip-direct-rec", "no|yes", "leave out a function's calls to itself [no]",             \
           SWITCH(skip_direct_rec))                                                                \
    OPTION("separate-threads", "no|yes", "write a file per thread [no]", SWITCH(separate_threads)) \
    OPTION("separate-callers", "N", "name functions after N callers, as f'caller [0]",             \
           NUMBER(separate_callers, 0, MAX_SEPARATION))                                            \
    OPTION("separate-callersN", "GLOB", "the same for some functions",                             \
           PATTERN(TRIGGER_SEPARATE_CALLERS))                                                      \
    OPTION("separate-recs", "N", "tell N levels of recursion apart, as f'2 [1]",                   \
           NUMBER(separate_recs, 0, MAX_SEPARATION))                                               \
    OPTION("separate-recsN", "GLOB", "the same for some functions",                                \
           PATTERN(TRIGGER_SEPARATE_RECS))                                                         \
    HEADING("caches and branches")                                                                 \
    OPTION("cache-sim", "no|yes", "count data accesses and cache misses too [no]",                 \
           SWITCH(cache_sim))                                                                      \
    OPTION("I1", "SIZE,WAYS,LINE", "simulate this instruction cache [the host's]",                 \
           GEOMETRY(CACHE_I1))                                                                     \
    OPTION("D1", "SIZE,WAYS,LINE", "this data cache", GEOMETRY(CACHE_D1))                          \
    OPTION("LL", "SIZE,WAYS,LINE", "this last-level cache", GEOMETRY(CACHE_LL))                    \
    OPTION("branch-sim", "no|yes", "count branches and mispredictions too [no]",                   \
           SWITCH(branch_sim))                                                                     \
    OPTION("simulate-outside", "no|yes", "also while not collecting, and across dumps [yes]",      \
           SWITCH(simulate_outside))                                                               \
    OPTION("collect-bus", "no|yes", "count atomic instructions too [no]", SWITCH(collect_bus))     \
    OPTION("collect-systime", "UNIT", "time system calls: no, yes, msec, usec or nsec [no]",       \
           CUSTOM(take_systime))                                                                   \
    HEADING("when it is recorded")                                                                 \
    OPTION("collect-in", "GLOB", "while a match is active, and in what it starts",                 \
           PATTERN(TRIGGER_COLLECT_IN))                                                            \
    OPTION("collect-during", "GLOB", "in all threads, while a match is active",                    \
           PATTERN(TRIGGER_COLLECT_DURING))                                                        \
    OPTION("collect-after", "GLOB", "in all threads, from leaving a match",                        \
           PATTERN(TRIGGER_COLLECT_AFTER))                                                         \
    OPTION("collect-until", "GLOB", "to entering a match", PATTERN(TRIGGER_COLLECT_UNTIL))         \
    OPTION("toggle-collect", "GLOB", "flip collection on entering and leaving a match",            \
           PATTERN(TRIGGER_TOGGLE))                                                                \
    OPTION("collect-atstart", "no|yes", "collect from the start [yes, unless a GLOB says when]",   \
           SWITCH(collect_atstart))                                                                \
    OPTION("instr-atstart", "no|yes", "instrument from the start [yes]", SWITCH(instrumenting))    \
    OPTION("zero-before", "GLOB", "forget the costs so far on entering a match",                   \
           PATTERN(TRIGGER_ZERO_BEFORE))                                                           \
    OPTION("zero-after", "GLOB", "the same on leaving one", PATTERN(TRIGGER_ZERO_AFTER))           \
    HEADING("the profile")                                                                         \
    OPTION("callgrind-out-file", "FILE", "takes %p, %n and %q{VARIABLE} [callgrind.out.%p]",       \
           TEXT(out_file))                                                                         \
    OPTION("dump-line", "no|yes", "costs per source line [yes]", SWITCH(dump_line))                \
    OPTION("dump-instr", "no|yes", "costs per instruction [no]", SWITCH(dump_instr))               \
    OPTION("dump-blocks", "no|yes", "costs per basic block [yes with stacks, else no]",            \
           SWITCH(dump_blocks))                                                                    \
    OPTION("compress-strings", "no|yes", "write a name once, then its number [yes]",               \
           SWITCH(compress_strings))                                                               \
    OPTION("compress-pos", "no|yes", "write positions as differences [yes]", SWITCH(compress_pos)) \
    OPTION("combine-dumps", "no|yes", "write all parts to one file [no]", SWITCH(combine_dumps))   \
    OPTION("dump-before", "GLOB", "write a part on entering a match",                              \
           PATTERN(TRIGGER_DUMP_BEFORE))                                                           \
    OPTION("dump-after", "GLOB", "write a part on leaving a match", PATTERN(TRIGGER_DUMP_AFTER))   \
    OPTION("dump-every-bb", "N", "write a part about every N blocks [0: never]",                   \
           NUMBER(dump_every_bb, 0, 1LL << 62))                                                    \
    HEADING("the same count every time")                                                           \
    OPTION("deterministic", "no|yes|LIST",                                                         \
           "pin all or some of " REPEAT_LEVER_NAMES ",\n" MACHINE_LEVER_NAMES " [no]\n"            \
           "(with entropy, keys that the program makes are predictable)",                          \
           CUSTOM(take_levers))                                                                    \
    OPTION("seed", "N", "picks the random bytes, and where stack and heap lie [0]",                \
           NUMBER(seed, 0, 1LL << 62))                                                             \
    OPTION("start-time", "SECONDS", "the date at start-up, since 1970 [1893456000: 2030]",         \
           NUMBER(start_time, 0, MAX_START_TIME))                                                  \
    OPTION("cpus", "N", "the CPUs that the program sees [4]", NUMBER(cpus, 1, MAX_CPUS))           \
    HEADING("speed")                                                                               \
    OPTION("engine", "direct|vex", "run the code as it is where possible, or all on VEX [direct]", \
           CUSTOM(take_engine))

#endif
