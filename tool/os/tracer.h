/* Writes the audit log of protocol/audit.h for a command that runs natively, such as a build. */
#ifndef IRGRIND_OS_TRACER_H
#define IRGRIND_OS_TRACER_H

#include "base/error.h"
#include "os/compilers.h"

/* Call just before an exec. It forks, and returns in the child. The parent traces the child and all
 * that it starts, replaces the file `log`, and then ends as the child did. Where tracing is not
 * allowed, the child runs all the same, and the log says so. `reuse` may be NULL. */
bool tracer_start(const char *log, const CompileReuse *reuse, Error *error);

#endif
