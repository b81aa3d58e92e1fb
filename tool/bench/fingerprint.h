/* Finds the fingerprint: what must agree for counts to be comparable. */
#ifndef IRGRIND_BENCH_FINGERPRINT_H
#define IRGRIND_BENCH_FINGERPRINT_H

#include "bench/session.h"
#include "profile/profile.h"

/* From the profile of any program that ran under the suite's own `levers`. */
Fingerprint fingerprint_of_profile(const Profile *profile, Levers levers);

/* By counting a program that does nothing. A failure means that no benchmark could run either, and
 * leaves nothing to free. */
bool fingerprint_probe(const Session *session, Fingerprint *fingerprint, Error *error);

#endif
