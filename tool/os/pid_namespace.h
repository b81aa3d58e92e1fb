/* Gives a command the same process ids in every run. */
#ifndef IRGRIND_OS_PID_NAMESPACE_H
#define IRGRIND_OS_PID_NAMESPACE_H

#include "base/error.h"

#include <sys/types.h>

/* Call just before an exec, in a mount namespace of the caller's own. It forks, and returns in a
 * process whose id is `pid`, in a new namespace with a /proc to match. The caller ends when that
 * process does, and as it does. An orphan stays for as long as any other process of the namespace
 * is left. */
bool pid_namespace_enter(pid_t pid, Error *error);

#endif
