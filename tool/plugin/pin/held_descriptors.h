/* A call that blocks in the kernel holds on to its files, whatever another thread does to their
 * descriptors. One that waits in the scheduler needs copies for that. */
#ifndef IRGRIND_PLUGIN_PIN_HELD_DESCRIPTORS_H
#define IRGRIND_PLUGIN_PIN_HELD_DESCRIPTORS_H

#include "pin/task.h"

/* If `call` may close descriptors on which other threads wait, gives those threads copies. */
void held_before_call(const Syscall *call);

/* Closes the copies of a call that has ended. */
void held_release(SyscallState *call);

/* Call in a forked child, which has inherited the copies but not their threads. */
void held_in_forked_child(void);

#endif
