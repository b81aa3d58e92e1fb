/* Gives a command the streams, folders, CPUs and signals that its Launch asks for. */
#ifndef IRGRIND_OS_SPAWN_H
#define IRGRIND_OS_SPAWN_H

#include "os/process.h"

/* Starts the command as the leader of a new process group. Returns once it has been executed.
 * If it could not be, the error is ERROR_NOT_STARTED and says which step failed. */
bool spawn(pid_t *pid, const Launch *launch, Error *error);

#endif
