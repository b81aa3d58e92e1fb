#include "pin/held_descriptors.h"

#include "pin/blocking_io.h"
#include "pin/polls.h"

static Span closed_by(const Syscall *call)
{
    const UInt first = (UInt)call->args[0], second = (UInt)call->args[1];
    switch (call->number) {
    case __NR_close:
        return (Span){first, first + 1UL};
    case NR_DUP2:
    case __NR_dup3:
        return (Span){second, second + 1UL};
    case NR_CLOSE_RANGE:
        return (Span){first, MAX(first, second) + 1UL};
    default:
        return (Span){0};
    }
}

static void hold_if_closed(SyscallState *call, Int fd, Span closed)
{
    if (!span_holds(closed, fd))
        return;
    const Int copy = descriptor_copy_out_of_sight(fd);
    if (copy >= 0)
        ARRAY_PUSH(&call->held, (Held){fd, copy});
}

static void hold_all_closed(SyscallState *call, Span closed)
{
    if (io_direction(&call->requested))
        hold_if_closed(call, call_descriptor(call, call->requested.args[0]), closed);
    const Watched *const watched = polls_watched(call);
    for (SizeT i = 0; i < watched->count; i++)
        hold_if_closed(call, watched->items[i].fd, closed);
}

void held_before_call(const Syscall *call)
{
    const Span closed = closed_by(call);
    for (const Thread *thread = threads_first(); thread && closed.end; thread = thread->next) {
        SyscallState *const other = thread->exited ? NULL : &task_of(thread->tid)->call;
        if (other && other->emulated && (other->in_flight || other->rewound))
            hold_all_closed(other, closed);
    }
}

void held_release(SyscallState *call)
{
    if (LIKELY(!call->held.count))
        return;
    /* A copy that the program closed in turn has a copy of its own. */
    for (SizeT i = 0; i < call->held.count; i++)
        if (call_descriptor(call, call->held.items[i].copy) == call->held.items[i].copy)
            descriptor_close_copy(call->held.items[i].copy);
    VG_(free)(call->held.items);
    VG_(memset)(&call->held, 0, sizeof call->held);
}

void held_in_forked_child(void)
{
    for (const Thread *thread = threads_first(); thread; thread = thread->next)
        held_release(&task_of(thread->tid)->call);
}
