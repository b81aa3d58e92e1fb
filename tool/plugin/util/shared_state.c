/* The file holds the SharedValues, a byte for each pattern, and then the log. */
#include "util/shared_state.h"

#include "util/arch.h"

#include <pub_tool_libcfile.h>
#include <pub_tool_libcproc.h>

static Int fd = -1;
static SizeT log_start;
static ARRAY(SharedRecord) records; /* those that we have read */

/* A write beyond the limit would send the program SIGXFSZ. */
static Bool may_grow_to(ULong size)
{
    enum { RLIMIT_FSIZE = 1 };
    struct vki_rlimit limit;
    return VG_(getrlimit)(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur;
}

/* The core hides the last dozen descriptors from the program. Each exec may move them up. */
static Int hide(Int file)
{
    enum { HIDDEN_DESCRIPTORS = 5 };
    struct vki_rlimit limit = {0};
    VG_(getrlimit)(VKI_RLIMIT_NOFILE, &limit);
    const Word hidden =
        SYSCALL(fcntl, file, VKI_F_DUPFD_CLOEXEC, limit.rlim_cur - HIDDEN_DESCRIPTORS);
    SYSCALL(close, file);
    return (Int)MAX(hidden, -1);
}

void shared_state_start(UInt patterns, Int inherited)
{
    log_start = sizeof(SharedValues) + patterns;
    if (inherited >= 0) {
        fd = hide(inherited);
    } else if (may_grow_to(log_start)) {
        fd = hide((Int)SYSCALL(memfd_create, (Addr) "irgrind", 0));
        SYSCALL(ftruncate, fd, log_start);
    }
}

Int shared_state_keep_across_exec(Bool keep)
{
    SYSCALL(fcntl, fd, VKI_F_SETFD, keep ? 0 : VKI_FD_CLOEXEC);
    return fd;
}

void shared_state_write(const void *member, SizeT offset, SizeT size)
{
    if (may_grow_to(offset + size))
        SYSCALL(pwrite64, fd, (Addr)member, size, offset);
}

void shared_state_sync_match(UInt pattern, Bool *matched)
{
    if (*matched)
        shared_state_write(matched, sizeof(SharedValues) + pattern, 1);
    else
        SYSCALL(pread64, fd, (Addr)matched, 1, sizeof(SharedValues) + pattern);
}

SharedValues shared_state_values(void)
{
    SharedValues values = {0};
    SYSCALL(pread64, fd, (Addr)&values, sizeof values, 0);
    return values;
}

Bool shared_state_append(SharedRecord record)
{
    enum { RWF_APPEND = 0x10, SPARE = 8 }; /* records that others may be adding just now */
    const struct vki_iovec part = {&record, sizeof record};
    struct vg_stat status;
    return VG_(fstat)(fd, &status) == 0 && may_grow_to(status.size + SPARE * sizeof record) &&
           SYSCALL(pwritev2, fd, (Addr)&part, 1, 0, 0, RWF_APPEND) == sizeof record;
}

const SharedRecord *shared_state_log(SizeT *count)
{
    SharedRecord batch[64] = {0};
    Word size;
    do {
        size = SYSCALL(pread64, fd, (Addr)batch, sizeof batch,
                       log_start + records.count * sizeof *batch);
        for (Word i = 0; i < size / (Word)sizeof *batch; i++)
            ARRAY_PUSH(&records, batch[i]);
    } while (size == sizeof batch);
    *count = records.count;
    return records.items;
}
