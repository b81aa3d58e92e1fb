/* poll, select and epoll, in all their forms. */
#ifndef IRGRIND_PLUGIN_PIN_POLLS_H
#define IRGRIND_PLUGIN_PIN_POLLS_H

#include "pin/descriptors.h"

/* Whether the call is one of them. */
Bool polls_is_poll(const Syscall *call);

/* The least predictable kind of descriptor that the call watches for input. */
DescriptorKind polls_watched_kind(const Syscall *call);

/* Follows a successful epoll_ctl. */
void polls_after_call(const Syscall *call);

/* Lets the call go to the kernel only when it will return at once, and waits until then. */
void polls_before_call(Task *task);

#endif
