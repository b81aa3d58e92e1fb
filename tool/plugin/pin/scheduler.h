/* The threads lever. Only the thread that holds the token runs. It keeps it for a fixed number of
 * instructions or until it has to wait, and then the thread that has been ready longest gets it.
 *
 * Each of the other threads waits on its own futex, but wakes now and then to check on the holder.
 * That takes no instruction of the program's, so it cannot change the count. */
#ifndef IRGRIND_PLUGIN_PIN_SCHEDULER_H
#define IRGRIND_PLUGIN_PIN_SCHEDULER_H

#include "pin/task.h"

/* Whether generated code must compare the thread's clock with its deadline. */
Bool scheduler_may_preempt(void);

/* Whether the lever is in force and the process has several threads. */
Bool scheduler_is_multithreaded(void);

/* Whether the core's thread table is nearly full while other threads are ready, and so may end. */
Bool scheduler_is_crowded(void);

/* Adds a new thread. The first gets the token. Only for start-up and system call hooks. */
void scheduler_add(Task *task);

/* Drops a thread that has ended. */
void scheduler_remove(Task *task);

/* Drops all threads but `self`. */
void scheduler_in_forked_child(Task *self);

/* The clock from which the task, about to run, is to be preempted. 0 if it is not its turn. A slice
 * ends only after scheduler_preempt or a system call. */
ULong scheduler_deadline(Task *task);

/* A helper for a jump or a call from one address to another, once the deadline has come. If it goes
 * backward, it stops the thread before its next block. */
void scheduler_preempt(Addr from, Addr to);

/* Sleeps until it is the task's turn or it must exit. Releases the core's lock meanwhile. */
void scheduler_sleep(Task *task);

/* Turns this attempt of the call into a short sleep that a signal can end, and repeats it. */
void scheduler_sleep_in_call(Task *task);

/* Wakes the threads that wait for the token, because the core may be about to end them. */
void scheduler_wake_sleepers(void);

/* Call as any system call begins. */
void scheduler_note_call(Task *task);

/* Shortens the task's slice by the time, in nanoseconds, that a system call is charged. */
void scheduler_charge(Task *task, ULong time);

/* Lets the other threads have their turns when the task next runs. */
void scheduler_end_slice(Task *task);

/* Call as the task enters or leaves a region. It has one slice for each side, so that what it runs
 * outside does not decide where it is preempted inside. */
void scheduler_swap_slices(Task *task);

/* Starts both afresh. */
void scheduler_renew_slices(Task *task);

/* A helper for a spin-wait hint, such as PAUSE: shortens the slice. */
void scheduler_spin(void);

/* Passes the token on until a wake-up, the probe or the call's timeout ends the wait. The call then
 * repeats, with the outcome in task->wait. */
void scheduler_wait(Task *task, Wait wait);

/* The task that has waited longest, or NULL. Follow `next` for the others. */
Task *scheduler_first_waiting(void);

/* Ends a task's wait. */
void scheduler_wake(Task *task);

/* Passes the token on for a call that will block in the kernel. */
void scheduler_block_in_kernel(Task *task);

/* Whether a call of this kind has already blocked while other threads ran. The count is then
 * unpinned anyway, and the next such call need not keep them waiting. */
Bool scheduler_has_seen_race(const Syscall *call);

/* Queues a task whose call has returned, after scheduler_block_in_kernel. */
void scheduler_return_from_kernel(Task *task);

#endif
