#include "pin/file_calls.h"

#include "pin/call_traits.h"
#include "pin/descriptors.h"

#include <pub_tool_libcfile.h>

Bool file_call_changes(const Syscall *call)
{
    const Long flags = call_open_flags(call);
    if (flags >= 0) {
        /* Shells and others redirect to it all the time. */
        const HChar *const path = call_path(call);
        return (flags & (VKI_O_CREAT | VKI_O_TRUNC | OPEN_TEMPORARY)) &&
               !(path && VG_STREQ(path, "/dev/null"));
    }
    return call_has(call, CALL_CHANGES_FILES) ||
           descriptor_kind(call_transfer(call).to) == DESCRIPTOR_FILE;
}

static FileId id_of(Int fd)
{
    struct vg_stat status;
    return VG_(fstat)(fd, &status) == 0 ? (FileId){status.dev, status.ino} : (FileId){0};
}

void file_calls_start(void)
{
    shared_values->outputs[0] = id_of(1);
    shared_values->outputs[1] = id_of(2);
}

Bool file_is_output(FileId id)
{
    for (SizeT i = 0; i < COUNT_OF(shared_values->outputs) && id.inode; i++)
        if (id.inode == shared_values->outputs[i].inode &&
            id.device == shared_values->outputs[i].device)
            return True;
    return False;
}

Bool file_call_writes_output(const Syscall *call)
{
    const Int fd = call_transfer(call).to;
    return (fd == 1 || fd == 2) && file_is_output(id_of(fd));
}

Bool file_call_locks(const Syscall *call)
{
    const Int command = (Int)call->args[1];
    return call->number == __NR_flock ||
           (call->number == __NR_fcntl &&
            ((command >= VKI_F_GETLK && command <= VKI_F_SETLKW) ||
             (command >= VKI_F_OFD_GETLK && command <= VKI_F_OFD_SETLKW)));
}

/* NULL unless the call fills one in. */
static struct vki_stat *stat_of(const Syscall *call)
{
    switch (call->number) {
    case NR_STAT:
    case NR_LSTAT:
    case __NR_fstat:
        return (struct vki_stat *)call->args[1];
    case __NR_newfstatat:
        return (struct vki_stat *)call->args[2];
    default:
        return NULL;
    }
}

static FileStatus from_stat(struct vki_stat *status)
{
    return (FileStatus){status->st_mode,
                        {{status->st_dev, status->st_ino},
                         status->st_nlink,
                         status->st_size,
                         status->st_blocks,
                         status->st_blksize},
                        (FileDate *)&status->st_atime,
                        (FileDate *)&status->st_mtime,
                        (FileDate *)&status->st_ctime,
                        NULL};
}

/* In a struct stat, a device's major number lies between the two parts of its minor one. */
enum { MAJOR_SHIFT = 8, MAJOR_BITS = 12, MINOR_LOW = 0xff };

static FileStatus from_statx(struct vki_statx *status)
{
    const UInt minor = status->stx_dev_minor;
    const ULong device = (minor & MINOR_LOW) | status->stx_dev_major << MAJOR_SHIFT |
                         (minor & ~MINOR_LOW) << MAJOR_BITS;
    return (FileStatus){status->stx_mode,
                        {{device, status->stx_ino},
                         status->stx_nlink,
                         status->stx_size,
                         status->stx_blocks,
                         status->stx_blksize},
                        (FileDate *)&status->stx_atime,
                        (FileDate *)&status->stx_mtime,
                        (FileDate *)&status->stx_ctime,
                        (FileDate *)&status->stx_btime};
}

FileStatus file_call_status(const Syscall *call)
{
    return call->number == __NR_statx ? from_statx((struct vki_statx *)call->args[4])
           : stat_of(call)            ? from_stat(stat_of(call))
                                      : (FileStatus){0};
}

void file_call_set_storage(const Syscall *call, FileStorage storage)
{
    struct vki_stat *const plain = stat_of(call);
    if (plain) {
        plain->st_dev = storage.id.device;
        plain->st_ino = storage.id.inode;
        plain->st_nlink = storage.links;
        plain->st_size = (Long)storage.size;
        plain->st_blocks = (Long)storage.sectors;
        plain->st_blksize = (Int)storage.block_size;
        return;
    }
    struct vki_statx *const extended = (struct vki_statx *)call->args[4];
    const UInt device = (UInt)storage.id.device;
    extended->stx_dev_major = device >> MAJOR_SHIFT & ((1 << MAJOR_BITS) - 1);
    extended->stx_dev_minor = (device & MINOR_LOW) | (device >> MAJOR_BITS & ~MINOR_LOW);
    extended->stx_ino = storage.id.inode;
    extended->stx_nlink = storage.links;
    extended->stx_size = storage.size;
    extended->stx_blocks = storage.sectors;
    extended->stx_blksize = storage.block_size;
}

const HChar *file_call_real_path(const Syscall *call, const FileStatus *status)
{
    const HChar *const path = call_path(call);
    const UWord folder = call_has(call, CALL_PATH_FIRST) ? (UWord)VKI_AT_FDCWD : call->args[0];
    if ((!path || !*path) && (Int)folder != VKI_AT_FDCWD)
        return descriptor_path(folder);
    const Word fd = SYSCALL(openat, folder, (Addr)(path && *path ? path : "."),
                            OPEN_PATH_ONLY | (VKI_S_ISLNK(status->mode) ? OPEN_NO_FOLLOW : 0));
    const HChar *const real = descriptor_path(fd);
    SYSCALL(close, fd);
    return real;
}

FileName file_call_removed_name(const Syscall *call)
{
    switch (call->number) {
    case NR_UNLINK:
    case NR_RMDIR:
        return (FileName){VKI_AT_FDCWD, call->args[0]};
    case NR_RENAME:
        return (FileName){VKI_AT_FDCWD, call->args[1]};
    case __NR_unlinkat:
        return (FileName){call->args[0], call->args[1]};
    case __NR_renameat:
    case __NR_renameat2:
        return (FileName){call->args[2], call->args[3]};
    default:
        return (FileName){0};
    }
}
