/* Changes that may not have reached what the candidate's benchmarks counted. */
#ifndef IRGRIND_HISTORY_UNMEASURED_H
#define IRGRIND_HISTORY_UNMEASURED_H

#include "history/revision.h"

/* Adds a note with the paths between `before` and `after`, if there are any. */
void note_paths(StrVec *notes, const char *before, const StrVec *paths, const char *after);

/* Adds the notes on them, for two sides that have been measured. */
void unmeasured_note(StrVec *notes, const Revision *base, const Revision *candidate);

#endif
