/* The host lever: one name and one kernel version on every machine. */
#ifndef IRGRIND_PLUGIN_PIN_HOST_H
#define IRGRIND_PLUGIN_PIN_HOST_H

#include "pin/task.h"

/* A name that resolves without a network. */
#define HOST_NAME "localhost"
#define HOST_NAME_FILE "/etc/hostname"
#define HOST_DOMAIN "(none)"

/* Old enough that a program which goes by it asks for nothing that the real kernel lacks. */
#define KERNEL_RELEASE "5.10.0"
#define KERNEL_VERSION "#1 SMP"

/* Gives a call that opens one of the machine's own files an empty one, whether or not that exists.
 * The host's name then gets a stand-in. */
void host_before_call(SyscallState *call);

/* Replaces what a successful uname has reported. */
void host_after_call(const Syscall *call);

#endif
