/* Appends to the log that protocol/audit.h describes. Without --audit-log, all of this does
 * nothing. */
#ifndef IRGRIND_PLUGIN_PROCESS_AUDIT_LOG_H
#define IRGRIND_PLUGIN_PROCESS_AUDIT_LOG_H

#include "util/arch.h"

/* Records the program. Call before a thread's first instruction; only the first call does anything.
 */
void audit_start(void);

/* Records an exec that is to be followed, a kill or a failure, and with --audit-files=yes, the file
 * that a call names. */
void audit_before_syscall(const Syscall *call);

/* Records an exec that failed. */
void audit_after_syscall(UInt number, SysRes result);

/* Call as the process ends, so that a fatal signal and the use of the clock are recorded. */
void audit_finish(void);

#endif
