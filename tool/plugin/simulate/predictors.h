/* The branch predictors that cachegrind's manual describes. Returns are never mispredicted. */
#ifndef IRGRIND_PLUGIN_SIMULATE_PREDICTORS_H
#define IRGRIND_PLUGIN_SIMULATE_PREDICTORS_H

#include "util/common.h"

/* Learns which way the conditional branch at `address` went. Returns whether it guessed wrong. */
Bool predictor_misses_branch(Addr address, Bool is_taken);

/* The same for where an indirect jump or call went. */
Bool predictor_misses_target(Addr address, Addr target);

/* Forgets all that they have learnt. */
void predictors_clear(void);

#endif
