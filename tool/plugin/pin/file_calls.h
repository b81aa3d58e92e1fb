/* Which system calls change files, and where the others report on one. */
#ifndef IRGRIND_PLUGIN_PIN_FILE_CALLS_H
#define IRGRIND_PLUGIN_PIN_FILE_CALLS_H

#include "util/arch.h"

/* Whether the call may change a file's contents, dates or name. */
Bool file_call_changes(const Syscall *call);

/* Whether it takes, drops or tests a lock on one. */
Bool file_call_locks(const Syscall *call);

/* Seconds and nanoseconds, as both struct stat and struct statx begin their dates. */
typedef struct {
    Long seconds;
    UInt nanoseconds;
} FileDate;

/* The pointers lead into the program's memory. */
typedef struct {
    UInt mode; /* 0 if the call reports no status */
    ULong size;
    FileDate *accessed, *modified, *changed;
    FileDate *born; /* or NULL */
} FileStatus;

/* What a successful stat, in any of its forms, has reported. */
FileStatus file_call_status(const Syscall *call);

#endif
