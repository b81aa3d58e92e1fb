/* The clock lever's dates of files. One that changed during the run shows the program's date of
 * that moment. Older ones show their real dates, which caches and build tools have on record. */
#ifndef IRGRIND_PLUGIN_PIN_FILE_DATES_H
#define IRGRIND_PLUGIN_PIN_FILE_DATES_H

#include "util/arch.h"

/* Call in the first program, once its clock has started. */
void file_dates_start(void);

/* Prepares for a call that may change a file. */
void file_dates_before_call(const Syscall *call);

/* Follows a successful call that changed a file, or replaces the dates that it reported. */
void file_dates_after_call(const Syscall *call);

#endif
