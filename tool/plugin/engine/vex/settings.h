/* How VEX translates, and what generated code must keep up besides its counters. */
#ifndef IRGRIND_PLUGIN_ENGINE_VEX_SETTINGS_H
#define IRGRIND_PLUGIN_ENGINE_VEX_SETTINGS_H

#include "util/common.h"

typedef struct {
    Bool keeps_clock;    /* of each thread, which a flat profile does without */
    Bool expects_faults; /* keeps enough state to say which instruction faulted */
} Translation;

/* Only the functions below change it, and they discard the code that was made before. */
extern Translation translation;

/* Sets VEX up for cheap counting. Call before the options are read, which may overrule. */
void translation_set_defaults(void);

/* Overrules what would make counts wrong. Call once the options are final. */
void translation_start(void);

/* Throws away all generated code. Only for client requests and monitor commands. */
void translation_discard_all(void);

/* Turns `keeps_clock` on. Only for client requests. */
void translation_keep_clock(void);

/* Turns `expects_faults` on, unless `handler` is known to end the program. Only for system call
 * hooks. */
void translation_note_fault_handler(Addr handler);

#endif
