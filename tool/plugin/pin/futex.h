/* Futexes between the threads of this process, woken in the order in which they began to wait. */
#ifndef IRGRIND_PLUGIN_PIN_FUTEX_H
#define IRGRIND_PLUGIN_PIN_FUTEX_H

#include "pin/task.h"

/* Whether a futex call waits on memory that another process may share. */
Bool futex_waits_for_other_process(const Syscall *call);

/* Emulates a wait, or passes the token on for one that only the kernel can do. */
void futex_before_call(Task *task);

/* Does to our waiters what a successful call did to the kernel's. Returns the new result. */
Word futex_after_call(const SyscallState *call, Word result);

/* Wakes whoever joins the thread. Call in that thread, while it holds the token. */
void futex_thread_exit(const Task *task);

/* Waits until the kernel is done with a thread that has just ended. Call before any other runs. */
void futex_await_exit(void);

/* Call in a forked child, which must not wait for a thread that was exiting in the parent. */
void futex_in_forked_child(void);

#endif
