/* Passes each of the program's system calls to the levers. Only for when a lever is in force. */
#ifndef IRGRIND_PLUGIN_PIN_SYSCALLS_H
#define IRGRIND_PLUGIN_PIN_SYSCALLS_H

#include "pin/task.h"

/* A helper for generated code, just before a system call. `run` ends in that call, or is NULL. */
void pin_before_syscall(Run *run);

/* The program's own call, if the levers do its work in place of the one that is `issued`; else
 * that. */
const Syscall *pin_effective_call(const Thread *thread, const Syscall *issued);

/* Call when a system call has returned `result`, or minus an errno. */
void pin_after_syscall(Thread *thread, Word result);

/* Call before the core saves the registers for a signal's handler. */
void pin_before_signal(Thread *thread, Int signal);

/* Call before the task runs. When a signal comes, the core may move a thread back onto its system
 * call without telling us. */
void pin_notice_restart(Task *task);

#endif
