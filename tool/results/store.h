/* A results folder being replaced. The new contents grow in a hidden folder inside it, so that the
 * old ones stay whole until store_commit. */
#ifndef IRGRIND_RESULTS_STORE_H
#define IRGRIND_RESULTS_STORE_H

#include "results/results.h"

#define PROFILES_FOLDER "profiles"
#define PROFILE_SUFFIX ".callgrind"
#define OUTPUT_SUFFIX ".stdout"
#define ERRORS_SUFFIX ".stderr"

typedef struct {
    const char *folder;
    char *staging; /* absolute; also serves as scratch space */
    int lock;
} Store;

/* Marks what `folder` holds as out of date, until the next store_commit there. Call it before
 * anything that may fail. Does nothing if there is no such folder. */
bool store_invalidate(const char *folder, Error *error);

/* Makes and locks `folder`, which must outlive the store. Fails if another run has it, or if it
 * holds files of the user's where ours would go. After success, call store_close. */
bool store_open(Store *store, const char *folder, Error *error);

/* Where the benchmark's file with one of the suffixes above is to be written, for free(). Any name
 * gives one file directly in the profiles' folder. */
char *store_path(const Store *store, const char *name, const char *suffix);

/* The file with the standard error of a result that has a profile, for free(); else NULL. */
char *store_errors_path(const Result *result);

/* Saves `results`, moves everything into place, and points the profiles' paths there. */
bool store_commit(Store *store, Results *results, Error *error);

/* Replaces the results in the folder `to` with a copy of those in `from`, in one step. */
bool store_copy(const char *from, const char *to, Error *error);

/* Removes what is left of the hidden folder, and unlocks. */
void store_close(Store *store);

#endif
