#include "simulate/system_time.h"

#include "callstack/charge.h"
#include "options/options.h"
#include "util/arch.h"

#include <pub_tool_machine.h>
#include <pub_tool_threadstate.h>

typedef struct {
    Addr next; /* the instruction after the call */
    ULong elapsed, cpu;
} Start;

static Start *starts; /* by thread id */

void system_time_before_call(Thread *thread)
{
    if (!options.systime_unit)
        return;
    if (!starts)
        starts = VG_(calloc)("irgrind.system_time", VG_N_THREADS, sizeof *starts);
    starts[thread->tid] = (Start){VG_(get_IP)(thread->tid), clock_real(VKI_CLOCK_MONOTONIC),
                                  clock_real(VKI_CLOCK_THREAD_CPUTIME_ID)};
}

void system_time_after_call(Thread *thread)
{
    if (!options.systime_unit || !thread->collected_mask)
        return;
    const Start start = starts[thread->tid];
    const Addr call = start.next - arch_abi.syscall_length;
    const ULong cpu = clock_real(VKI_CLOCK_THREAD_CPUTIME_ID);
    const ULong amounts[] = {
        VG_(get_IP)(thread->tid) != call,
        clock_real(VKI_CLOCK_MONOTONIC) / options.systime_unit -
            start.elapsed / options.systime_unit,
        cpu - MIN(start.cpu, cpu), /* a forked child's starts again */
    };
    Function *const function = function_at(call);
    const UInt count = COUNT_OF(amounts) - (options.systime_unit != 1);
    for (UInt i = 0; function && i < count; i++)
        charge_event(
            thread,
            charge_find_event(thread, function, call - function->object->bias, EVENT_SYS_COUNT + i),
            amounts[i]);
}
