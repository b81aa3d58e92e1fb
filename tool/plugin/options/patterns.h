/* The options that name functions. Each has a glob, with `*` and `?`, over a demangled name. */
#ifndef IRGRIND_PLUGIN_OPTIONS_PATTERNS_H
#define IRGRIND_PLUGIN_OPTIONS_PATTERNS_H

#include "util/common.h"

typedef enum {
    TRIGGER_TOGGLE = 1 << 0,
    TRIGGER_COLLECT_IN = 1 << 1,
    TRIGGER_DUMP_BEFORE = 1 << 2,
    TRIGGER_DUMP_AFTER = 1 << 3,
    TRIGGER_ZERO_BEFORE = 1 << 4,
    TRIGGER_SKIP = 1 << 5,
    TRIGGER_SEPARATE_CALLERS = 1 << 6,
    TRIGGER_SEPARATE_RECS = 1 << 7,
    TRIGGER_COLLECT_AFTER = 1 << 8,
    TRIGGER_COLLECT_UNTIL = 1 << 9,
    TRIGGER_ZERO_AFTER = 1 << 10,
    TRIGGER_COLLECT_DURING = 1 << 11,
    TRIGGER_SKIP_OBJECT = 1 << 12, /* over its path; gives its functions TRIGGER_SKIP */
} Trigger;

typedef struct Pattern {
    Trigger trigger;
    const HChar *option; /* as typed */
    const HChar *glob;
    UInt depth; /* the N of a separation */
    UInt index; /* from 0 */
    Bool matched;
    struct Pattern *next;
} Pattern;

/* Adds the pattern that follows the first '=' of `option`, which must outlive the run. */
void patterns_add(Trigger trigger, const HChar *option, UInt depth);

/* The pattern that was given first, or NULL. */
Pattern *patterns_first(void);

/* The triggers of all patterns. */
UInt patterns_triggers(void);

/* The triggers of the patterns that match `name`. */
UInt patterns_match(const HChar *name);

/* TRIGGER_SKIP if a pattern skips the object at `path`, else 0. */
UInt patterns_match_object(const HChar *path);

/* Records that a function of that name has been entered. */
void patterns_mark_matched(const HChar *name);

/* The depth of the last pattern with that trigger that matches `name`, else `otherwise`. */
UInt patterns_depth(Trigger trigger, const HChar *name, UInt otherwise);

#endif
