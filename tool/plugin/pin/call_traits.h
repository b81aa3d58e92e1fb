/* What is known of each system call, and of the descriptors between which it moves bytes. */
#ifndef IRGRIND_PLUGIN_PIN_CALL_TRAITS_H
#define IRGRIND_PLUGIN_PIN_CALL_TRAITS_H

#include "util/arch.h"

typedef enum {
    CALL_KNOWN = 1 << 0,       /* its result repeats, or the levers pin it or say when it may not */
    CALL_PATH_FIRST = 1 << 1,  /* looks up the path in its first argument */
    CALL_PATH_SECOND = 1 << 2, /* the same in its second, from the folder in its first */
    CALL_CHANGES_FILES = 1 << 3, /* whatever its arguments */
    CALL_WAITS_FOR_DISK = 1 << 4,
    CALL_MAY_BE_MISSING = 1 << 5, /* glibc tries it in every program, and does as well without */
} CallTrait;

/* Whether the call has one of the CallTraits. */
Bool call_has(const Syscall *call, UInt traits);

/* Its name, or else its number, in a buffer that the next call may reuse. */
const HChar *call_name(const Syscall *call);

/* Each is -1 if the bytes come from, or go to, the program's memory. */
typedef struct {
    Int from, to;
} Transfer;

/* The descriptors of a call whose result is a number of bytes moved. Both are -1 for any other. */
Transfer call_transfer(const Syscall *call);

/* The flags of a call that opens a path, or -1 for any other. */
Long call_open_flags(const Syscall *call);

/* The path that the call looks up, or NULL. */
const HChar *call_path(const Syscall *call);

/* Whether the call opens that very path, and only to read it. */
Bool call_opens_to_read(const Syscall *call, const HChar *path);

/* The nanoseconds that a successful call is charged beyond the microsecond of any call. */
ULong call_extra_time(const Syscall *call, Word result);

#endif
