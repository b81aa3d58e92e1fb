/* Which system calls change files, and where the others report on one. */
#ifndef IRGRIND_PLUGIN_PIN_FILE_CALLS_H
#define IRGRIND_PLUGIN_PIN_FILE_CALLS_H

#include "util/arch.h"
#include "util/shared_state.h"

/* Whether the call may change a file's contents, dates or name. */
Bool file_call_changes(const Syscall *call);

/* Call in the first program: notes where the run's standard output and error go. */
void file_calls_start(void);

/* Whether the file is one of those two. */
Bool file_is_output(FileId id);

/* Whether the call writes to one of them, as standard output or error. */
Bool file_call_writes_output(const Syscall *call);

/* Whether it takes, drops or tests a lock on one. */
Bool file_call_locks(const Syscall *call);

/* Seconds and nanoseconds, as both struct stat and struct statx begin their dates. */
typedef struct {
    Long seconds;
    UInt nanoseconds;
} FileDate;

/* How a file system keeps a file. */
typedef struct {
    FileId id;
    ULong links, size, sectors, block_size;
} FileStorage;

/* The pointers lead into the program's memory. */
typedef struct {
    UInt mode; /* 0 if the call reports no status */
    FileStorage storage;
    FileDate *accessed, *modified, *changed;
    FileDate *born; /* or NULL */
} FileStatus;

/* What a successful stat, in any of its forms, has reported. */
FileStatus file_call_status(const Syscall *call);

/* Replaces that part of its report. */
void file_call_set_storage(const Syscall *call, FileStorage storage);

/* Where the file that it reported on is, or "", in a buffer that the next call reuses. */
const HChar *file_call_real_path(const Syscall *call, const FileStatus *status);

/* A descriptor or AT_FDCWD, and the program's path from there. */
typedef struct {
    UWord folder;
    Addr path;
} FileName;

/* The name that the call removes or replaces; zeroed if there is none. */
FileName file_call_removed_name(const Syscall *call);

#endif
