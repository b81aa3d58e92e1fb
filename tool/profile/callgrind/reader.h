/* Reads callgrind and cachegrind files, from any producer, into the model.
 *
 *     Profile *profile = profile_new(KEEP_LINES);
 *     if (!profile_read(profile, path, &options, &error)) ...
 *     profile_free(profile);
 */
#ifndef IRGRIND_PROFILE_CALLGRIND_READER_H
#define IRGRIND_PROFILE_CALLGRIND_READER_H

#include "base/error.h"
#include "profile/profile.h"

/* A zeroed ReadOptions, or NULL in its place, demangles names and reports no progress. */
typedef struct {
    bool keep_mangled;
    /* Called every few megabytes with the bytes of the file that are read and its size (0 if
     * unknown), and once more, with `finished`, however the read ends. */
    void (*progress)(const char *path, uint64_t done, uint64_t size, bool finished);
} ReadOptions;

/* Adds the file's parts to `profile`; reading several files into one profile merges them, matching
 * events by name. The file may be compressed, and "-" is standard input. On failure the error names
 * file, line and cause, and the profile is fit only to be freed. On success it has at least one
 * part and one event. */
bool profile_read(Profile *profile, const char *path, const ReadOptions *options, Error *error);

/* The same for `size` bytes in memory, which messages call `name`. */
bool profile_read_bytes(Profile *profile, const char *name, const void *bytes, size_t size,
                        const ReadOptions *options, Error *error);

#endif
