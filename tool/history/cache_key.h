/* What, besides its source, decides what a commit counts. A base that was built by last month's
 * compiler would blame the candidate for the upgrade. */
#ifndef IRGRIND_HISTORY_CACHE_KEY_H
#define IRGRIND_HISTORY_CACHE_KEY_H

#include "history/revision.h"

/* Appends the fingerprint, the suite file, the options, the toolchain, and the programs and
 * variables that the suite takes from outside. They are only good for comparing. Fails, and appends
 * nothing, if nothing can be counted here. */
bool cache_key_of(StrVec *key, const Workspace *workspace, Error *error);

#endif
