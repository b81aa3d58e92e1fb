/* The text of a profile's source files as it was when they were counted, or none at all. */
#ifndef IRGRIND_PROFILE_SOURCES_H
#define IRGRIND_PROFILE_SOURCES_H

#include "profile/profile.h"

#include <sys/stat.h>

#define SOURCE_SUFFIX ".source"

/* A file's contents. One that could not be read has no `bytes`. */
typedef struct {
    char *bytes; /* for free() */
    size_t size;
    struct stat status; /* after it was read */
} SourceBytes;

/* Reads a regular file of at most 32 MiB. A profile may name anything, so no other is opened. */
SourceBytes source_read(const char *path);

/* The name of a file that keeps these bytes, which tells them from others; for free(). */
char *source_copy_name(const SourceBytes *source);

/* Reads the copy beside the profile, or else the original if that still has the same text. */
SourceBytes source_read_kept(const Profile *profile, const SourceFile *kept);

/* Whether one time is after another. */
static inline bool time_is_after(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

/* A file's lines, without their ends. */
typedef VEC(const char *) SourceLines;

/* Start with the first two fields, and call sources_free. */
typedef struct {
    const Profile *profile;
    bool kept_only;                /* read only the files that the profile kept */
    VEC(struct KnownFile *) known; /* by the interned number of a source file or an object */
} Sources;

/* The lines of the file at `path`, which has code in `object`; both are strings of the profile. A
 * file that the profile kept is known by its contents. Any other must be older than the profile and
 * than the object, which must still have its build id. Else the result is NULL. */
const SourceLines *sources_lines(Sources *sources, const char *object, const char *path);

/* The text of a place's line as a table shows it, in `strings`: of bounded length, and with single
 * spaces. NULL if it is not known. */
const char *sources_text(Sources *sources, const char *object, Place place, Interner *strings);

/* Ends the life of what sources_lines returned. */
void sources_free(Sources *sources);

#endif
