/* What the rest of the plugin needs of the engine, which generates the code that runs and counts
 * the program. engine/ includes the other folders, so they reach it through this table. */
#ifndef IRGRIND_PLUGIN_COUNT_ENGINE_INTERFACE_H
#define IRGRIND_PLUGIN_COUNT_ENGINE_INTERFACE_H

#include "util/common.h"

/* What generated code needs of a thread. The engine keeps a copy wherever suits it. */
typedef struct {
    ULong *counters; /* the counter base: a run's counter is counters[run->counter] */
    ULong clock;     /* the instructions that the thread has executed */
    ULong deadline;  /* under the threads lever, the clock from which it may be preempted */
} EngineState;

typedef struct {
    /* Replaces the copy. Called whenever the thread enters generated code, and from helpers. */
    void (*load_state)(ThreadId tid, const EngineState *state);
    /* The copy's clock, which is all that generated code changes. */
    ULong (*read_clock)(ThreadId tid);
    /* Throws away all generated code, so that it is planned again. Only for client requests and
     * monitor commands, and for system call hooks if core_can_discard_anywhere. */
    void (*discard_code)(void);
} Engine;

/* VEX's, on whose state the direct engine works too. main.c defines it. */
extern const Engine *const engine;

#endif
