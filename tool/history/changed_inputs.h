/* A change that edits both the code and a file that a benchmark's command names may hide the one
 * behind the other, as a smaller input does a slower program. */
#ifndef IRGRIND_HISTORY_CHANGED_INPUTS_H
#define IRGRIND_HISTORY_CHANGED_INPUTS_H

#include "history/revision.h"

/* The changed files, as from the top, that the measured candidate's benchmarks read as data or
 * newly find, and each side has its own version of. */
StrVec changed_inputs_of(const Review *candidate);

/* The changed scripts that a command or a setup names, and sources that are named as benchmarks
 * are, if other code changed too. They may as well be what is measured. */
StrVec changed_drivers_of(const Revision *candidate);

/* The changed files that only the build read, and that are neither sources nor its rules, if other
 * code and a count changed too. It may have copied, unpacked or embedded them. */
StrVec changed_fixtures_of(const Revision *base, const Revision *candidate);

/* For such a change, adds `inputs` to the benchmark's definition on both sides, which then differ.
 * So do they where a count fell and it has unread_settings. */
bool changed_inputs_mark(Revision *base, Revision *candidate, Error *error);

#endif
