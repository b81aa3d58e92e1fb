/* A change to the build's rules has no effect where something else decides for both sides. */
#ifndef IRGRIND_HISTORY_BUILD_RULES_H
#define IRGRIND_HISTORY_BUILD_RULES_H

#include "history/revision.h"

/* Adds notes on what may do so, if the rules of two measured sides differ. */
void build_rules_note(StrVec *notes, const Revision *base, const Revision *candidate);

#endif
