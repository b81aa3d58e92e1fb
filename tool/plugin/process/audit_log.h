/* Appends to the log that protocol/audit.h describes. Without --audit-log, all of this does
 * nothing. */
#ifndef IRGRIND_PLUGIN_PROCESS_AUDIT_LOG_H
#define IRGRIND_PLUGIN_PROCESS_AUDIT_LOG_H

#include "util/arch.h"

/* Records the program. Call once the options are final. */
void audit_start(void);

/* Records an exec, and with --audit-files=yes, the file that a call names. */
void audit_before_syscall(const Syscall *call);

/* Records an exec that failed. */
void audit_after_syscall(UInt number, SysRes result);

/* Call as the process ends, so that a fatal signal is recorded. */
void audit_finish(void);

#endif
