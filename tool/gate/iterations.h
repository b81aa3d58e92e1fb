/* A framework gives a slower case fewer iterations. If those differ in their work, as when each
 * takes the next input or adds to a list, the sides' counts are means of different work. */
#ifndef IRGRIND_GATE_ITERATIONS_H
#define IRGRIND_GATE_ITERATIONS_H

#include "gate/rules.h"

/* For a finding whose counts have been judged. Returns OUTCOME_ERROR, with a reason, for an
 * improvement that the number of iterations contradicts; else OUTCOME_UNCHANGED, perhaps with a
 * note. */
Outcome iterations_check(Finding *finding, bool accepted);

#endif
