/* The command line. */
#ifndef IRGRIND_PLUGIN_OPTIONS_OPTIONS_H
#define IRGRIND_PLUGIN_OPTIONS_OPTIONS_H

#include "protocol/levers.h"
#include "util/common.h"

typedef enum { RECORD_FLAT, RECORD_GRAPH, RECORD_STACKS } Record;

typedef enum { ENGINE_DIRECT, ENGINE_VEX } EngineChoice;

typedef enum { CACHE_I1, CACHE_D1, CACHE_LL, CACHE_LEVELS } CacheLevel;

/* The number of sets, which follows from these, and the size of a line are powers of two. */
typedef struct {
    ULong size; /* in bytes; 0 if it was not given */
    UInt ways, line;
} Geometry;

enum { MIN_LINE_SIZE = 32 }; /* the widest register */

typedef struct {
    Record record;
    EngineChoice engine;
    Long code_cache; /* in KiB */
    const HChar *out_file;
    Bool dump_line, dump_instr, dump_blocks, defer_lines;
    Bool compress_strings, compress_pos, combine_dumps;
    Long dump_every_bb, max_triggered_dumps;
    Bool collect_atstart, collect_jumps;
    Bool steady, allocations, syscalls; /* all off unless stacks are recorded */
    Bool instrumenting; /* starts as --instr-atstart or as before an exec; see control/collection.c
                         */
    Bool separate_threads, skip_plt, skip_direct_rec, perf_map;
    Long separate_callers, separate_recs, max_contexts;
    Bool cache_sim, branch_sim, collect_bus;
    Long systime_unit; /* in nanoseconds; 0 for no --collect-systime */
    Geometry geometries[CACHE_LEVELS];
    Bool host_caches, simulate_outside;
    Bool as_cachegrind; /* the plugin has been started under that name */
    Levers levers;
    Long seed, start_time, cpus, slow_clock;
    Bool check_ir;
    const HChar *audit_log; /* see protocol/audit.h */
    Bool audit_files;
    Bool warn_unmatched;
    const HChar *resume; /* see process/exec_state.h */

    Bool follow_calls;  /* something needs the shadow stack */
    Bool split_context; /* a function may have several contexts */
} Options;

/* Final once options_finish has run. */
extern Options options;

/* Whether the plugin itself looks up source lines. */
static inline Bool options_want_lines(void)
{
    return options.dump_line && !options.defer_lines;
}

/* Sets the defaults of the tool that the command line names. Call first. */
void options_start(void);

/* Takes one argument. False if it is not ours; a bad value ends the run. */
Bool options_take(const HChar *argument);

/* Checks the options together and derives the rest. A contradiction ends the run. */
void options_finish(void);

/* Prints the text of --help. */
void options_usage(void);

/* Prints the text of --help-debug. */
void options_debug_usage(void);

/* The value of --record, as typed. */
const HChar *options_record_name(void);

/* The levers in force, separated by commas, in a buffer that the next call reuses. */
const HChar *options_lever_names(void);

#endif
