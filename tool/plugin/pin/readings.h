/* The system calls that tell the time. The kernel checks the arguments, and we replace the answer.
 */
#ifndef IRGRIND_PLUGIN_PIN_READINGS_H
#define IRGRIND_PLUGIN_PIN_READINGS_H

#include "pin/task.h"

/* Puts the program's own time into what a successful call returned. Returns the new result. */
Word readings_after_call(Task *task, Word result);

#endif
