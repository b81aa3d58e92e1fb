/* The files of /proc and /sys whose contents depend on the host or on Valgrind. */
#ifndef IRGRIND_PLUGIN_PIN_PROC_FILES_H
#define IRGRIND_PLUGIN_PIN_PROC_FILES_H

#include "util/arch.h"

/* If a successful call opened one as `fd`, puts our own copy there or notes that we have none. */
void proc_files_after_call(const Syscall *call, Word fd);

#endif
