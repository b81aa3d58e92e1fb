/* The things that have a counter. Most are runs: instructions of one function that execute
 * together, so that one increment counts them all. A run outlives its translation, and a new
 * translation of the same code finds it again. */
#ifndef IRGRIND_PLUGIN_COUNT_RUNS_H
#define IRGRIND_PLUGIN_COUNT_RUNS_H

#include "symbols/functions.h"

/* In instructions. More than the 100 that VEX puts in a superblock, and it fits Run.count. */
#define MAX_RUN_LENGTH 128

typedef enum {
    RUN_CODE,      /* executions of the instructions */
    RUN_SKIPPED,   /* the same for PLT or --fn-skip code; adds to blocks but not to Ir */
    RUN_CALL_SITE, /* instructions of such code, charged to the call site at `offset` */
    RUN_JUMP,      /* jumps from `offset` to `target` */
    RUN_BRANCH,    /* executions of a conditional jump from `offset` to `target` */
    RUN_TAKEN,     /* how often that one jumped */
    RUN_EVENT,     /* how often the Event `target` has happened at `offset` */
} RunKind;

/* What a run's last instruction does. */
typedef enum {
    RUN_GOES_ON,
    RUN_MAY_JUMP,
    RUN_CALLS_ITSELF, /* its function, with no frame; the run's counter then counts the calls too */
} RunEnd;

typedef struct Run {
    Function *function;
    Addr offset;
    Addr target;
    SourceLine *lines; /* see run_lines */
    UInt counter;      /* its index in a CounterArray; dense, from 0 */
    UInt older;        /* the next in its bucket; see runs.c */
    UChar kind, end;   /* a RunKind and a RunEnd */
    UChar count;       /* of instructions; 0 for the kinds that stand for a single position */
    UChar lengths[];
} Run;

/* The run of `count` instructions with these lengths. Runs are never freed. */
Run *run_of_code(RunKind kind, Function *function, Addr offset, const UChar *lengths, UInt count,
                 RunEnd end);

/* The run of a kind that stands for a position. RUN_CALL_SITE takes no target: pass 0. */
Run *run_of_position(RunKind kind, Function *function, Addr offset, Addr target);

/* The run with that counter, which must be below run_count(). */
Run *run_at(UInt counter);

/* How many runs there are. */
UInt run_count(void);

/* The Ir that each unit of the run's counter adds to the total. */
static inline UInt run_weight(const Run *run)
{
    return run->kind == RUN_CODE ? run->count : run->kind == RUN_CALL_SITE;
}

/* Whether its last instruction may go elsewhere than to the next. */
static inline Bool run_ends_block(const Run *run)
{
    return run->end != RUN_GOES_ON;
}

/* The source of each instruction, or for a position, of `offset` and `target`. */
const SourceLine *run_lines(Run *run);

/* Looks up the lines of the object's runs while it is still mapped. */
void runs_before_unmap(const Object *object);

#endif
