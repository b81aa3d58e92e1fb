/* Waits go to the scheduler and never reach the kernel. Wake-ups do go to the kernel, which checks
 * their arguments and may have waiters in other processes, and are then repeated on our waiters. */
#include "pin/futex.h"

#include "pin/clock.h"
#include "pin/mappings.h"
#include "pin/scheduler.h"

#include <linux/futex.h>

/* Not 0 from a thread's last instruction until the kernel has released its robust mutexes. */
static volatile UInt exit_pending;
static Bool awaits_exit;

static UInt command_of(const Syscall *call)
{
    return (UInt)call->args[1] & FUTEX_CMD_MASK;
}

static Bool is_plain_wait(const Syscall *call)
{
    return command_of(call) == FUTEX_WAIT || command_of(call) == FUTEX_WAIT_BITSET;
}

static Bool inherits_priority(const Syscall *call)
{
    return command_of(call) == FUTEX_LOCK_PI || command_of(call) == FUTEX_LOCK_PI_WITH_CLOCK ||
           command_of(call) == FUTEX_WAIT_REQUEUE_PI;
}

Bool futex_waits_for_other_process(const Syscall *call)
{
    return (is_plain_wait(call) || inherits_priority(call)) &&
           !(call->args[1] & FUTEX_PRIVATE_FLAG) && mappings_is_shared(call->args[0]);
}

static void begin_wait(Task *task)
{
    SyscallState *const call = &task->call;
    const UWord *const args = call->requested.args;
    const UInt bitset =
        command_of(&call->requested) == FUTEX_WAIT ? FUTEX_BITSET_MATCH_ANY : args[5];
    UInt value;
    if (!bitset || args[0] % sizeof value != 0 || !copy_from_client(&value, args[0], sizeof value))
        return; /* for the kernel to refuse */
    if (value != (UInt)args[2]) {
        call_override(call, -EAGAIN);
        return;
    }
    call->restartable = call->timeout.deadline == NEVER;
    scheduler_wait(task, (Wait){.futex = args[0], .bitset = bitset});
}

void futex_before_call(Task *task)
{
    SyscallState *const call = &task->call;
    if (task->wait.outcome != WAIT_NONE)
        call_override(call, task->wait.outcome == WAIT_WOKEN ? 0 : -ETIMEDOUT);
    else if (call->external || inherits_priority(&call->requested))
        scheduler_block_in_kernel(task);
    else if (is_plain_wait(&call->requested))
        begin_wait(task);
    else if (command_of(&call->requested) == FUTEX_WAKE_OP)
        copy_from_client(&call->futex_value, call->requested.args[4], sizeof call->futex_value);
}

/* Returns how many it woke. */
static Int wake(Addr futex, Int limit, UInt bitset)
{
    Int woken = 0;
    for (Task *task = scheduler_first_waiting(), *next; task && woken < limit; task = next) {
        next = task->next;
        if (task->wait.futex == futex && (task->wait.bitset & bitset)) {
            scheduler_wake(task);
            woken++;
        }
    }
    return woken;
}

static Int requeue(Addr from, Addr to, Int limit)
{
    Int moved = 0;
    for (Task *task = scheduler_first_waiting(); task && moved < limit; task = task->next) {
        if (task->wait.futex == from) {
            task->wait.futex = to;
            moved++;
        }
    }
    return moved;
}

/* The test in FUTEX_WAKE_OP's last argument: four bits of comparison, and 12 of signed operand. */
static Bool passes(UInt encoded, Int value)
{
    const Int operand = (Int)((encoded & 0xfff) ^ 0x800) - 0x800;
    const Bool outcomes[] = {
        [FUTEX_OP_CMP_EQ] = value == operand,  [FUTEX_OP_CMP_NE] = value != operand,
        [FUTEX_OP_CMP_LT] = (value < operand), [FUTEX_OP_CMP_LE] = value <= operand,
        [FUTEX_OP_CMP_GT] = (value > operand), [FUTEX_OP_CMP_GE] = value >= operand,
    };
    const UInt comparison = encoded >> 24 & 0xf;
    return comparison < COUNT_OF(outcomes) && outcomes[comparison];
}

Word futex_after_call(const SyscallState *call, Word result)
{
    const UWord *const args = call->requested.args;
    const Int first = (Int)args[2], second = (Int)args[3];
    /* Asked to wake none, the kernel wakes one. */
    switch (command_of(&call->requested)) {
    case FUTEX_WAKE:
        return result + wake(args[0], MAX(first, 1) - (Int)result, FUTEX_BITSET_MATCH_ANY);
    case FUTEX_WAKE_BITSET:
        return result + wake(args[0], MAX(first, 1) - (Int)result, (UInt)args[5]);
    case FUTEX_REQUEUE:
    case FUTEX_CMP_REQUEUE:
        result += wake(args[0], first, FUTEX_BITSET_MATCH_ANY);
        return result + requeue(args[0], args[4], second);
    case FUTEX_WAKE_OP:
        result += wake(args[0], MAX(first, 1), FUTEX_BITSET_MATCH_ANY);
        if (passes((UInt)args[5], (Int)call->futex_value))
            result += wake(args[4], MAX(second, 1), FUTEX_BITSET_MATCH_ANY);
        return result;
    default:
        return result;
    }
}

/* The kernel would clear the thread's id at some later moment. We do it now, and have the kernel
 * clear a word of ours instead. */
void futex_thread_exit(const Task *task)
{
    const UInt zero = 0;
    exit_pending = awaits_exit = True;
    SYSCALL(set_tid_address, (Addr)&exit_pending);
    if (copy_to_client(task->clear_tid, &zero, sizeof zero)) {
        SYSCALL(futex, task->clear_tid, FUTEX_WAKE, 1);
        wake(task->clear_tid, 1, FUTEX_BITSET_MATCH_ANY);
    }
}

/* The kernel marks the robust mutexes that the thread held, but does not know their waiters. */
static void wake_robust_waiters(void)
{
    for (Task *task = scheduler_first_waiting(), *next; task; task = next) {
        next = task->next;
        UInt value;
        if (task->wait.futex && copy_from_client(&value, task->wait.futex, sizeof value) &&
            (value & FUTEX_OWNER_DIED) && value != (UInt)task->call.requested.args[2])
            scheduler_wake(task);
    }
}

void futex_await_exit(void)
{
    if (LIKELY(!awaits_exit))
        return;
    const struct vki_timespec time_limit = timespec_of(10 * SECOND);
    while (exit_pending &&
           SYSCALL(futex, (Addr)&exit_pending, FUTEX_WAIT, True, (Addr)&time_limit) != -ETIMEDOUT)
        continue;
    awaits_exit = False;
    wake_robust_waiters();
}

void futex_in_forked_child(void)
{
    exit_pending = awaits_exit = False;
}
