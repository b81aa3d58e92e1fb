/* poll, select and epoll, in all their forms. */
#ifndef IRGRIND_PLUGIN_PIN_POLLS_H
#define IRGRIND_PLUGIN_PIN_POLLS_H

#include "pin/descriptors.h"

/* Whether the call is one of them. */
Bool polls_is_poll(const Syscall *call);

typedef ARRAY(struct vki_pollfd) Watched;

/* What the call watches, with our copies for closed descriptors. Empty if it is no poll. The next
 * call reuses the array. */
const Watched *polls_watched(const SyscallState *call);

/* The least predictable kind of descriptor that the call watches for input. */
DescriptorKind polls_input_kind(const SyscallState *call);

/* The same for room to write. */
DescriptorKind polls_output_kind(const SyscallState *call);

/* Follows a successful epoll_ctl. */
void polls_after_call(const Syscall *call);

/* Lets the call go to the kernel only when it will return at once, and waits until then. */
void polls_before_call(Task *task);

#endif
