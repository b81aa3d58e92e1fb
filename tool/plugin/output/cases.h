/* The cases that a framework's hook marks, as protocol/cases.h describes them. */
#ifndef IRGRIND_PLUGIN_OUTPUT_CASES_H
#define IRGRIND_PLUGIN_OUTPUT_CASES_H

#include "util/common.h"

/* Carry out the two requests. Without a case of this process's, the second does nothing. */
void case_begin(const HChar *label);
void case_end(void);

/* Whether any process of the run is in a case. */
Bool case_is_under_way(void);

/* The trigger of the part that an exec or an exit writes: that of another process's case, if one is
 * under way, else `usual`. It is good until the next call. */
const HChar *case_trigger_or(const HChar *usual);

#endif
