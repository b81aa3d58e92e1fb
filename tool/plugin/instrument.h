/* Adds the counting to each superblock: per run, one increment of its counter and one of the
 * thread's clock, both inline; per transfer between functions, one helper call. */
#ifndef IRGRIND_PLUGIN_INSTRUMENT_H
#define IRGRIND_PLUGIN_INSTRUMENT_H

#include "common.h"

#include <pub_tool_tooliface.h>

/* Sets VEX up for exact and cheap counting. Call before the options are read, which may overrule.
 */
void instrument_set_defaults(void);

/* Overrules what would make counts wrong. Call once the options are final. */
void instrument_start(void);

/* The core's callback. */
IRSB *instrument(VgCallbackClosure *closure, IRSB *in, const VexGuestLayout *layout,
                 const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                 IRType host_word);

/* Makes code keep the threads' clocks, which a flat profile does without. Only for client requests.
 */
void instrument_keep_clock(void);

/* Makes code keep enough state to say which instruction faulted. Only for system call hooks. */
void instrument_expect_faults(void);

/* Throws away all generated code. Only for client requests and monitor commands. */
void instrument_again(void);

#endif
