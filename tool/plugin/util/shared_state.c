/* The file holds a Header, which is mapped, and then the log. */
#include "util/shared_state.h"

#include "util/arch.h"

#include <pub_tool_libcfile.h>
#include <pub_tool_libcproc.h>

typedef struct {
    SharedValues values;
    volatile ULong edition; /* of the log: a size and a pid, so new after each addition */
    Bool matched[];
} Header;

static SharedValues own_values; /* in a run that shares nothing */
SharedValues *shared_values = &own_values;

static Header *header;
static Int fd = -1;
static SizeT log_start;
static SizeT records_read;
static ARRAY(SharedRecord) records[RECORD_KINDS];

/* A write beyond the limit would send the program SIGXFSZ. */
static Bool may_grow_to(ULong size)
{
    enum { RLIMIT_FSIZE = 1 };
    struct vki_rlimit limit;
    return VG_(getrlimit)(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur;
}

/* Among the core's descriptors, above those that it uses itself. Each exec may move them up. */
static Int hide(Int file)
{
    enum { BELOW_LIMIT = 5 };
    struct vki_rlimit limit = {0};
    VG_(getrlimit)(VKI_RLIMIT_NOFILE, &limit);
    const Word hidden = SYSCALL(fcntl, file, VKI_F_DUPFD_CLOEXEC, limit.rlim_cur - BELOW_LIMIT);
    SYSCALL(close, file);
    return (Int)MAX(hidden, -1);
}

void shared_state_start(UInt patterns, Int inherited)
{
    log_start = sizeof(Header) + patterns;
    if (inherited >= 0) {
        fd = hide(inherited);
    } else if (may_grow_to(log_start)) {
        fd = hide((Int)SYSCALL(memfd_create, (Addr) "irgrind", 0));
        SYSCALL(ftruncate, fd, log_start);
    }
    /* The core offers tools only private memory, so the file goes on top of some. */
    HChar *const block = VG_(calloc)("irgrind.shared", VG_PGROUNDUP(log_start) + VKI_PAGE_SIZE, 1);
    header = (Header *)(block + (VG_PGROUNDUP(block) - (Addr)block));
    SYSCALL(mmap, (Addr)header, log_start, VKI_PROT_READ | VKI_PROT_WRITE,
            VKI_MAP_SHARED | VKI_MAP_FIXED, fd, 0);
    shared_values = &header->values;
}

Int shared_state_keep_across_exec(Bool keep)
{
    SYSCALL(fcntl, fd, VKI_F_SETFD, keep ? 0 : VKI_FD_CLOEXEC);
    return fd;
}

void shared_state_sync_match(UInt pattern, Bool *matched)
{
    if (*matched)
        header->matched[pattern] = True;
    *matched = header->matched[pattern];
}

Bool shared_state_append(SharedRecord record)
{
    enum { RWF_APPEND = 0x10, SPARE = 8 }; /* records that others may be adding just now */
    const struct vki_iovec part = {&record, sizeof record};
    struct vg_stat status;
    if (VG_(fstat)(fd, &status) != 0 || !may_grow_to(status.size + SPARE * sizeof record) ||
        SYSCALL(pwritev2, fd, (Addr)&part, 1, 0, 0, RWF_APPEND) != sizeof record)
        return False;
    header->edition = status.size << 24 | VG_(getpid)();
    return True;
}

static void read_new_records(void)
{
    SharedRecord batch[64] = {0};
    Word size;
    do {
        size = SYSCALL(pread64, fd, (Addr)batch, sizeof batch,
                       log_start + records_read * sizeof *batch);
        for (Word i = 0; i < size / (Word)sizeof *batch; i++, records_read++)
            ARRAY_PUSH(&records[batch[i].kind], batch[i]);
    } while (size == sizeof batch);
}

const SharedRecord *shared_state_log(RecordKind kind, SizeT *count)
{
    static ULong seen;
    const ULong edition = header->edition;
    if (edition != seen)
        read_new_records();
    seen = edition;
    *count = records[kind].count;
    return records[kind].items;
}
