/* Reads the log that protocol/audit.h describes. */
#ifndef IRGRIND_OS_AUDIT_H
#define IRGRIND_OS_AUDIT_H

#include "base/strvec.h"
#include "os/file_uses.h"

/* The strings are NULL if there is nothing to tell. Each continues a sentence about the command. */
typedef struct {
    FileUses files;
    char *crashed;      /* a process of it died of a fault or aborted */
    char *uncounted;    /* one went on outside the plugin, though the options did not say so */
    char *unseen;       /* `files` may not be all that it depends on */
    bool untraced;      /* and may lack what its own processes wrote */
    bool hindered;      /* it did what may fail under the tracer or in a user namespace */
    bool watched_clock; /* enough for that to have decided how much it did */
    bool watched_clock_in_region; /* the same of its counted part alone */
    StrVec failures;              /* "grep exited with status 1", each once */
    StrVec unstarted; /* the ids of processes that were ended before their new program ran */
} Audit;

/* For a command with `view` that has just ended. `traced` tells that the tracer wrote the log, not
 * the plugin. A log that is missing or cut short makes it `unseen`. Call audit_free. */
Audit audit_read(const char *path, const View *view, bool traced);

/* What the record says is done with the file that it names; 0 if it is of another kind. */
Use audit_use_of(const char *record);

/* Frees what `audit` holds, and zeroes it. */
void audit_free(Audit *audit);

#endif
