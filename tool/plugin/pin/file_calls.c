#include "pin/file_calls.h"

#include "pin/call_traits.h"
#include "pin/descriptors.h"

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

Bool file_call_locks(const Syscall *call)
{
    const Int command = (Int)call->args[1];
    return call->number == __NR_flock ||
           (call->number == __NR_fcntl &&
            ((command >= VKI_F_GETLK && command <= VKI_F_SETLKW) ||
             (command >= VKI_F_OFD_GETLK && command <= VKI_F_OFD_SETLKW)));
}

static FileStatus of_stat(struct vki_stat *status)
{
    return (FileStatus){status->st_mode,
                        status->st_size,
                        (FileDate *)&status->st_atime,
                        (FileDate *)&status->st_mtime,
                        (FileDate *)&status->st_ctime,
                        NULL};
}

static FileStatus of_statx(struct vki_statx *status)
{
    return (FileStatus){status->stx_mode,
                        status->stx_size,
                        (FileDate *)&status->stx_atime,
                        (FileDate *)&status->stx_mtime,
                        (FileDate *)&status->stx_ctime,
                        (FileDate *)&status->stx_btime};
}

FileStatus file_call_status(const Syscall *call)
{
    switch (call->number) {
    case NR_STAT:
    case NR_LSTAT:
    case __NR_fstat:
        return of_stat((struct vki_stat *)call->args[1]);
    case __NR_newfstatat:
        return of_stat((struct vki_stat *)call->args[2]);
    case __NR_statx:
        return of_statx((struct vki_statx *)call->args[4]);
    default:
        return (FileStatus){0};
    }
}
