/* What, besides its source, decides what a commit counts. A base that was built by last month's
 * compiler would blame the candidate for the upgrade. */
#ifndef IRGRIND_HISTORY_CACHE_KEY_H
#define IRGRIND_HISTORY_CACHE_KEY_H

#include "bench/runner.h"

/* The fingerprint, the options, the toolchain, and the programs, libraries and variables that the
 * suite takes from outside, as its run `sample` shows. Only good for comparing. Release it with
 * strvec_free. */
StrVec conditions_of(const Suite *suite, const RunOptions *options, const Results *sample);

#endif
