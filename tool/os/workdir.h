/* A private temporary folder with the same path in every run. Paths end up in binaries, so two
 * builds count alike only if they were made in one place. */
#ifndef IRGRIND_OS_WORKDIR_H
#define IRGRIND_OS_WORKDIR_H

#include "base/error.h"

typedef struct {
    char *folder; /* absolute; NULL unless it is open */
    int lock;
} Workdir;

/* Takes the first $TMPDIR/irgrind-UID-N that no other run has, and empties it. */
bool workdir_open(Workdir *workdir, Error *error);

/* Removes the folder. Does nothing to a zeroed Workdir. */
void workdir_close(Workdir *workdir);

#endif
