#include "pin/child_waits.h"

#include "options/options.h"
#include "pin/clock.h"
#include "pin/scheduler.h"
#include "pin/signals.h"
#include "pin/time_calls.h"
#include "pin/unpinned.h"

#include <linux/wait.h>

/* What wait4 and waitid have in common. */
typedef struct {
    Int pid; /* or 0 */
    Bool is_reaped;
    Bool was_chosen;
    Addr usage;
} ChildStatus;

static UInt unreaped;

void children_start(const PinState *inherited)
{
    unreaped = inherited ? (UInt)inherited->children : 0;
}

UInt children_unreaped(void)
{
    return unreaped;
}

void children_before_fork(void)
{
    unreaped++;
    signals_expect(VKI_SIGCHLD, False);
}

void children_in_forked_child(void)
{
    unreaped = 0;
}

Bool children_call_blocks(const Syscall *call)
{
    return (call->number == __NR_wait4 && !(call->args[2] & WNOHANG)) ||
           (call->number == __NR_waitid && !(call->args[3] & WNOHANG));
}

static ChildStatus status_of_wait4(const UWord *args, Int child)
{
    enum { STOPPED_OR_CONTINUED = 0x7f };
    Int status = 0;
    copy_from_client(&status, args[1], sizeof status);
    const Bool is_reaped = (status & STOPPED_OR_CONTINUED) != STOPPED_OR_CONTINUED;
    return (ChildStatus){child, is_reaped, (Int)args[0] > 0, args[3]};
}

static ChildStatus status_of_waitid(const UWord *args)
{
    vki_siginfo_t info = {0};
    if (copy_from_client(&info, args[2], sizeof info) && (options.levers & LEVER_CLOCK)) {
        info._sifields._sigchld._utime = info._sifields._sigchld._stime = 0;
        copy_to_client(args[2], &info, sizeof info);
    }
    const Bool is_reaped = info.si_code <= VKI_CLD_DUMPED && !(args[3] & WNOWAIT);
    return (ChildStatus){info._sifields._sigchld._pid, is_reaped,
                         (Int)args[0] != P_ALL && (Int)args[0] != P_PGID, args[4]};
}

void children_after_call(const Syscall *call, Word result)
{
    if (call->number != __NR_wait4 && call->number != __NR_waitid)
        return;
    const ChildStatus child = call->number == __NR_wait4 ? status_of_wait4(call->args, (Int)result)
                                                         : status_of_waitid(call->args);
    if (!children_call_blocks(call))
        note_unpinned("the program asked whether a child had ended, without waiting");
    else if (unreaped <= 1)
        signals_expect(VKI_SIGCHLD, !scheduler_is_multithreaded());
    else if (!child.was_chosen)
        note_unpinned("the program waited for whichever of several children ended first");
    if (!child.pid)
        return;
    if (child.is_reaped && unreaped > 0)
        unreaped--;
    if (options.levers & LEVER_CLOCK)
        time_calls_report_usage(child.usage, clock_catch_up_with(child.pid, child.is_reaped));
}
