/* A change that renames a variable or an option in the code, but not in the suite, leaves the
 * candidate to its defaults, which may be less work. */
#ifndef IRGRIND_HISTORY_UNREAD_SETTINGS_H
#define IRGRIND_HISTORY_UNREAD_SETTINGS_H

#include "history/revision.h"

/* The variables and options of a benchmark's definition that a changed source of the base
 * mentions, and no source of the working tree does. `known` is an object, empty at first, that
 * keeps the answers between calls. */
StrVec unread_settings(const Revision *base, const Review *candidate, const json_t *definition,
                       json_t *known);

#endif
