/* The forked side of os/process.h. */
#ifndef IRGRIND_OS_SUPERVISOR_H
#define IRGRIND_OS_SUPERVISOR_H

#include "os/process.h"

/* Runs the command until it ends, times out or `channel` is closed, and kills what is left of its
 * tree. Then writes an Error to `channel`, whose message is empty for success, and exits. */
_Noreturn void supervisor_run(const Launch *launch, int channel);

#endif
