/* The files that the kernel makes up, as in /proc and /sys. Each has a stand-in, is known to stay
 * the same on one machine, or marks the run as unpinned when it is read. */
#ifndef IRGRIND_PLUGIN_PIN_PROC_FILES_H
#define IRGRIND_PLUGIN_PIN_PROC_FILES_H

#include "util/arch.h"

/* If the call reads one, brings its stand-in up to date or notes that it varies. */
void proc_files_before_call(const Syscall *call);

/* If a successful call opened one as `fd`, puts the stand-in there. */
void proc_files_after_call(const Syscall *call, Word fd);

#endif
