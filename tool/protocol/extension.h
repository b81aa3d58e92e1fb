/* What the plugin and the command agree on in a profile's extension lines, which
 * docs/profile-format.md describes. */
#ifndef IRGRIND_PROTOCOL_EXTENSION_H
#define IRGRIND_PROTOCOL_EXTENSION_H

enum {
    /* The version that is written, and the highest that is read. */
    EXTENSION_VERSION = 2,
    /* From this version on, a path names every function on its stack, and roots have their costs.
     */
    EXTENSION_COMPLETE_STACKS = 2,
};

/* The events that stacks alone hold. Each is also the name of a metric. */
#define EVENT_STEADY "steady"
#define EVENT_ALLOCATIONS "allocations"
#define EVENT_ALLOCATED_BYTES "allocated-bytes"
#define EVENT_PEAK_BYTES "peak-bytes"
#define EVENT_SYSCALLS "syscalls"

/* The metrics that a reader derives from the simulated events. */
#define EVENT_CYCLES "cycles"
#define EVENT_L1_MISSES "l1-misses"
#define EVENT_LL_MISSES "ll-misses"
#define EVENT_BRANCH_MISSES "branch-misses"

/* Under --defer-lines, a function's file is this and its entry's offset. */
#define DEFERRED_FILE "@0x"

/* The function that stands for the contexts past --max-contexts. */
#define MERGED_CONTEXTS "(merged contexts)"

#endif
