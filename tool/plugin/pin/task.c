#include "pin/task.h"

#include <pub_tool_threadstate.h>

static Task **by_id;

Task *task_create(Thread *thread)
{
    if (!by_id)
        by_id = VG_(calloc)("irgrind.tasks", VG_N_THREADS, sizeof *by_id);
    if (!by_id[thread->tid])
        by_id[thread->tid] = NEW(Task);
    *by_id[thread->tid] = (Task){.thread = thread};
    return by_id[thread->tid];
}

Task *task_of(ThreadId tid)
{
    return by_id[tid];
}

Task *task_running(void)
{
    return by_id[VG_(get_running_tid)()];
}

Task *task_with_kernel_id(Int id)
{
    for (ThreadId tid = 1; tid < VG_N_THREADS && by_id[tid]; tid++)
        if (thread_of(tid) && thread_of(tid)->kernel_id == id)
            return by_id[tid];
    return NULL;
}

Int call_descriptor(const SyscallState *call, UWord argument)
{
    Int fd = (Int)argument;
    for (SizeT i = 0; i < call->held.count; i++)
        if (call->held.items[i].closed == fd)
            fd = call->held.items[i].copy;
    return fd;
}

Syscall call_on_held(const SyscallState *call)
{
    Syscall same = call->requested;
    if (call_descriptor(call, same.args[0]) != (Int)same.args[0])
        same.args[0] = call_descriptor(call, same.args[0]);
    return same;
}

void call_override(SyscallState *call, Word result)
{
    call->issued.number = __NR_getppid;
    call->overridden = True;
    call->result = result;
}
