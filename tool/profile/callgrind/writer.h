/* Writes the model as a callgrind file. */
#ifndef IRGRIND_PROFILE_CALLGRIND_WRITER_H
#define IRGRIND_PROFILE_CALLGRIND_WRITER_H

#include "profile/profile.h"

#include <stdio.h>

/* Writes all that the profile holds, so that reading it gives the same profile, except that several
 * parts become one, under the first one's header, and that blocks and scopes hold Ir alone. The
 * profile must have a part and an event. The caller checks the stream for errors. */
void profile_write(const Profile *profile, FILE *stream);

#endif
