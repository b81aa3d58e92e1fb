/* The page that callgrind_annotate prints: see docs/annotate.md. */
#ifndef IRGRIND_REPORT_ANNOTATE_ANNOTATE_H
#define IRGRIND_REPORT_ANNOTATE_ANNOTATE_H

#include "base/error.h"
#include "base/strvec.h"
#include "profile/profile.h"

#include <stdio.h>
#include <time.h>

typedef struct {
    const char *show;      /* `A,B`, or NULL for all events */
    const char *sort;      /* `A:90,B`, or NULL for all events */
    const char *threshold; /* in percent, as typed */
    bool percentages;
    bool inclusive;
    bool callers;
    bool callees;
    bool blocks;
    bool automatic; /* annotate the files of the listed functions */
    size_t context;
    StrVec includes; /* folders, each ending in a slash */
    StrVec sources;
    const char *folder;  /* ends in a slash, and is taken off the front of file names */
    time_t profile_time; /* when the profile was written; 0 if unknown */
} AnnotateOptions;

/* The Keep flags of a profile that is to be printed with these options. */
unsigned annotate_needs(const AnnotateOptions *options);

/* Prints the page. It fails before printing anything, when the options do not suit the profile or
 * name a source file that cannot be read. */
bool annotate_print(const Profile *profile, const AnnotateOptions *options, FILE *stream,
                    Error *error);

#endif
