/* What a report says where two sides may not have measured the same work. */
#ifndef IRGRIND_GATE_LIKENESS_NOTES_H
#define IRGRIND_GATE_LIKENESS_NOTES_H

#include "gate/rules.h"

/* Adds those of a finding whose sides have been compared, and that has its `likeness`. */
void likeness_add_notes(Finding *finding);

/* Notes on what two runs that were made apart leave in doubt. It asks git, in the current folder,
 * which of their commits came first. */
StrVec likeness_of_stored(const Results *base, const Results *candidate);

#endif
