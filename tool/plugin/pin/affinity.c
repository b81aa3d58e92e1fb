#include "pin/affinity.h"

#include "options/options.h"

CpuSet affinity_all_cpus(void)
{
    CpuSet all = {0};
    for (UInt cpu = 0; cpu < options.cpus; cpu++)
        all.words[cpu / 64] |= 1ULL << cpu % 64;
    return all;
}

UInt affinity_current_cpu(const Task *task)
{
    UInt cpu = 0;
    while (!(task->cpus.words[cpu / 64] >> cpu % 64 & 1))
        cpu++;
    return cpu;
}

static Word get_affinity(const Task *task, UInt capacity, Addr mask)
{
    const SizeT size = VG_ROUNDUP(options.cpus, 64) / 8;
    if (capacity < size || capacity % sizeof(ULong) != 0)
        return -EINVAL;
    return copy_to_client(mask, &task->cpus, size) ? (Word)size : -EFAULT;
}

/* The host may lack the chosen CPUs, so the kernel is not told. */
static Word set_affinity(Task *task, UInt size, Addr mask)
{
    CpuSet chosen = {0};
    if (!copy_from_client(&chosen, mask, MIN(size, sizeof chosen)))
        return -EFAULT;
    const CpuSet all = affinity_all_cpus();
    ULong any = 0;
    for (SizeT i = 0; i < COUNT_OF(all.words); i++)
        any |= chosen.words[i] &= all.words[i];
    if (!any)
        return -EINVAL;
    task->cpus = chosen;
    return 0;
}

static Word get_cpu(const Task *task, Addr cpu, Addr node)
{
    const UInt current = affinity_current_cpu(task), only_node = 0;
    const Bool stored = (!cpu || copy_to_client(cpu, &current, sizeof current)) &&
                        (!node || copy_to_client(node, &only_node, sizeof only_node));
    return stored ? 0 : -EFAULT;
}

void affinity_before_call(Task *task)
{
    SyscallState *const call = &task->call;
    const UWord number = call->requested.number;
    const UWord *const args = call->requested.args;
    if (number == __NR_getcpu) {
        call_override(call, get_cpu(task, args[0], args[1]));
    } else if (number == __NR_sched_getaffinity || number == __NR_sched_setaffinity) {
        Task *const subject = (Int)args[0] ? task_with_kernel_id((Int)args[0]) : task;
        if (subject)
            call_override(call, number == __NR_sched_getaffinity
                                    ? get_affinity(subject, (UInt)args[1], args[2])
                                    : set_affinity(subject, (UInt)args[1], args[2]));
    }
}
