/* Gives a command the streams, folders, CPUs and signals that its Launch asks for. */
#ifndef IRGRIND_OS_SPAWN_H
#define IRGRIND_OS_SPAWN_H

#include "os/process.h"

/* Starts the command as the leader of a new process group. Returns once it has been executed. */
bool spawn(pid_t *pid, const Launch *launch, Error *error);

#endif
