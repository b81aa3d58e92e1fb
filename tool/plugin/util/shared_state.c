#include "util/shared_state.h"

#include "util/arch.h"

#include <pub_tool_libcproc.h>

/* Offsets in the file, which is sparse: a byte for each pattern, the last message's time, and then
 * ProcessTimes by pid. */
enum { MESSAGE_TIME = 1 << 20, TIMES = MESSAGE_TIME + sizeof(ULong) };

static Int fd = -1;

void shared_state_create(void)
{
    /* The core hides the last dozen descriptors from the program. Ours goes among them. */
    enum { HIDDEN_DESCRIPTORS = 5 };
    struct vki_rlimit limit;
    if (fd >= 0 || VG_(getrlimit)(VKI_RLIMIT_NOFILE, &limit) != 0)
        return;
    const Word file = SYSCALL(memfd_create, (Addr) "irgrind", 0);
    if (file < 0)
        return;
    fd = (Int)SYSCALL(fcntl, file, VKI_F_DUPFD_CLOEXEC, limit.rlim_cur - HIDDEN_DESCRIPTORS);
    fd = MAX(fd, -1);
    SYSCALL(close, file);
}

Int shared_state_keep_across_exec(Bool keep)
{
    SYSCALL(fcntl, fd, VKI_F_SETFD, keep ? 0 : VKI_FD_CLOEXEC);
    return fd;
}

void shared_state_adopt(Int descriptor)
{
    if (descriptor < 0)
        return;
    /* Each exec may move the hidden range up, so the file moves into the new one. */
    shared_state_create();
    if (fd >= 0)
        SYSCALL(dup3, descriptor, fd, 0);
    SYSCALL(close, descriptor);
    shared_state_keep_across_exec(False);
}

void shared_state_sync_match(UInt pattern, Bool *matched)
{
    if (*matched)
        SYSCALL(pwrite64, fd, (Addr)matched, 1, pattern);
    else
        SYSCALL(pread64, fd, (Addr)matched, 1, pattern);
}

void shared_state_set_times(ProcessTimes times)
{
    SYSCALL(pwrite64, fd, (Addr)&times, sizeof times, TIMES + VG_(getpid)() * sizeof times);
}

ProcessTimes shared_state_times(Int pid)
{
    ProcessTimes times = {0};
    SYSCALL(pread64, fd, (Addr)&times, sizeof times, TIMES + pid * sizeof times);
    return times;
}

void shared_state_set_message_time(ULong time)
{
    SYSCALL(pwrite64, fd, (Addr)&time, sizeof time, MESSAGE_TIME);
}

ULong shared_state_message_time(void)
{
    ULong time = 0;
    SYSCALL(pread64, fd, (Addr)&time, sizeof time, MESSAGE_TIME);
    return time;
}
