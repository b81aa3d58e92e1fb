/* Generated code does not call the models for each access. It stores the addresses of a *batch* of
 * them, and checks inline whether each is to the newest line of its set. That is the usual case,
 * and changes nothing. Only otherwise does it call batch_simulate, which goes through them in
 * order. */
#ifndef IRGRIND_PLUGIN_SIMULATE_BATCHES_H
#define IRGRIND_PLUGIN_SIMULATE_BATCHES_H

#include "count/events.h"
#include "count/runs.h"

enum { MAX_BATCH = 64 };

typedef enum {
    ACCESS_FETCH,    /* of an instruction that begins or ends in another line than the one before */
    ACCESS_READ,     /* its operand is the address */
    ACCESS_WRITE,    /* likewise */
    ACCESS_BRANCH,   /* its operand is 1 if it is taken */
    ACCESS_INDIRECT, /* its operand is the target */
    ACCESS_LOCK,
} AccessKind;

typedef struct {
    Addr instruction;
    Run *misses[2]; /* the counters of its misses at each level, once it has had one */
    UChar kind;
    UChar size;
} Access;

/* Consecutive accesses of one function. */
typedef struct {
    Function *function;
    /* Its counters depend on the stack, so batch_simulate must always run, and counts the accesses
     * too. Otherwise it counts only misses. */
    Bool is_charged;
    UInt count;
    ULong fetches, others; /* which accesses are of each kind, a bit each */
    Access accesses[];
} Batch;

/* Where generated code stores each access's operand, by its place in the batch. */
extern UWord batch_operands[MAX_BATCH];

/* The event that counts such accesses. Not for ACCESS_FETCH, which Ir counts. */
Event access_event(AccessKind kind);

/* A helper for the running thread. It may change the counter base. Either of the last two is 0 if
 * all accesses of that kind are known to change nothing. */
void batch_simulate(Batch *batch, UWord fetches_differ, UWord others_differ);

/* Puts the models back as they were at start-up. */
void batches_clear_models(void);

#endif
