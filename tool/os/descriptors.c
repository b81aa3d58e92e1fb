#include "os/descriptors.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

void descriptors_keep_only(int descriptor)
{
    dup2(descriptor, KEPT_DESCRIPTOR);
    fcntl(KEPT_DESCRIPTOR, F_SETFD, FD_CLOEXEC);
#ifdef SYS_close_range
    if (syscall(SYS_close_range, KEPT_DESCRIPTOR + 1, ~0U, 0) == 0)
        return;
#endif
    for (int other = KEPT_DESCRIPTOR + 1; other < 4096; other++)
        close(other);
}
