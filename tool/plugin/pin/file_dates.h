/* The dates of files. Under the clock lever, one that changed during the run shows the program's
 * date of that moment. Under the dates lever, an older one shows a stand-in. */
#ifndef IRGRIND_PLUGIN_PIN_FILE_DATES_H
#define IRGRIND_PLUGIN_PIN_FILE_DATES_H

#include "pin/task.h"

/* Call in the first program. */
void file_dates_start(void);

/* Prepares for a call that may change a file. */
void file_dates_before_call(const Syscall *call);

/* Follows a successful call that changed a file, or replaces the dates that it reported. */
void file_dates_after_call(Task *task);

#endif
