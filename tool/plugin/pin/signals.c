#include "pin/signals.h"

#include "pin/scheduler.h"
#include "pin/unpinned.h"

#include <pub_tool_libcproc.h>

#define BIT(signal) (1ULL << (((signal)-1) & 63))

#define CAUSED_BY_INSTRUCTIONS                                                                   \
    (BIT(VKI_SIGSEGV) | BIT(VKI_SIGBUS) | BIT(VKI_SIGFPE) | BIT(VKI_SIGILL) | BIT(VKI_SIGTRAP) | \
     BIT(VKI_SIGPIPE) | BIT(VKI_SIGXFSZ))

static ULong restarting;
static ULong expected;

Bool signals_restart(Int signal)
{
    return (restarting & BIT(signal)) != 0;
}

void signals_expect(Int signal, Bool is_pending)
{
    expected = is_pending ? expected | BIT(signal) : expected & ~BIT(signal);
}

void signals_note_arrival(Int signal)
{
    if (!((expected | CAUSED_BY_INSTRUCTIONS) & BIT(signal)))
        note_unpinned("%s",
                      signal == VKI_SIGCHLD
                          ? "SIGCHLD arrived, which races with the process that gets it"
                          : "a signal arrived from a timer, another thread or another process");
    signals_expect(signal, False);
}

static void note_sent(Bool to_self, UWord signal)
{
    if (to_self && (Int)signal != 0)
        signals_expect((Int)signal, True);
}

/* It may die of the signal without a word, and whether it is still there is a race too. */
void signals_before_call(const Syscall *call)
{
    const Int target = (Int)call->args[0];
    const Bool names_process = call->number == __NR_kill || call->number == __NR_tgkill ||
                               call->number == __NR_rt_sigqueueinfo ||
                               call->number == __NR_rt_tgsigqueueinfo;
    if (names_process ? target != VG_(getpid)()
                      : call->number == __NR_tkill && !task_with_kernel_id(target))
        note_unpinned("the program signalled another process, or asked whether it was there");
}

static void note_pending(Addr set)
{
    ULong pending = 0;
    copy_from_client(&pending, set, sizeof pending);
    for (Int signal = 1; signal <= 64; signal++)
        if (pending & ~expected & BIT(signal))
            signals_note_arrival(signal);
}

void signals_after_call(const Task *task, Word result)
{
    const UWord *const args = task->call.requested.args;
    vki_sigaction_toK_t action;
    switch (task->call.requested.number) {
    case __NR_rt_sigaction:
        if (copy_from_client(&action, args[1], sizeof action))
            restarting = (restarting & ~BIT(args[0])) |
                         (action.sa_flags & VKI_SA_RESTART ? BIT(args[0]) : 0);
        break;
    case __NR_kill:
    case __NR_rt_sigqueueinfo:
        note_sent((Int)args[0] == VG_(getpid)() && !scheduler_is_multithreaded(), args[1]);
        break;
    case __NR_tkill:
        note_sent((Int)args[0] == task->thread->kernel_id, args[1]);
        break;
    case __NR_tgkill:
    case __NR_rt_tgsigqueueinfo:
        note_sent((Int)args[1] == task->thread->kernel_id, args[2]);
        break;
    case __NR_rt_sigpending:
        note_pending(args[0]);
        break;
    case __NR_rt_sigtimedwait:
        signals_note_arrival((Int)result);
        break;
    default:
        break;
    }
}
