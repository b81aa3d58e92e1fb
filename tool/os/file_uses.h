/* A set of files, and what was done with each. */
#ifndef IRGRIND_OS_FILE_USES_H
#define IRGRIND_OS_FILE_USES_H

#include "base/intern.h"
#include "os/view.h"

/* A set of USE_ bits. */
typedef unsigned Use;

enum {
    USE_LOOK = 1 << 0, /* at its type or size */
    USE_READ = 1 << 1,
    USE_RUN = 1 << 2, /* comes with USE_READ */
    USE_LIST = 1 << 3,
    USE_WRITE = 1 << 4,
    USE_APPEND = 1 << 5,
    USE_REMOVE = 1 << 6,
    USE_READ_FIRST =
        1
        << 7, /* comes with a USE_READ, and is dropped if the file was written or removed before */
};

typedef struct {
    const char *path; /* absolute, as we see it, and through no link; it need not exist */
    Use use;
} FileUse;

/* A zeroed set is empty. */
typedef struct {
    VEC(FileUse) list; /* in the order of first use */
    Index index;
    Interner paths;
} FileUses;

/* Whether the absolute path is in /proc, /sys or /dev, but for /dev/shm. */
bool is_virtual_file(const char *path);

/* Adds to the uses of a path that is as FileUse says. */
void file_uses_add(FileUses *uses, const char *path, Use use);

/* The same for an absolute path as a command with `view` would follow it now. Each link on the way
 * gets a USE_LOOK, and a script that is run brings its interpreter. Virtual files are left out. */
void file_uses_follow(FileUses *uses, const View *view, const char *path, Use use);

/* The uses of `path`; 0 if it has none. */
Use file_uses_of(const FileUses *uses, const char *path);

/* Frees what `uses` holds, and leaves it empty. */
void file_uses_free(FileUses *uses);

#endif
