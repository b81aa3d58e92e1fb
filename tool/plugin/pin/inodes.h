/* The inodes lever: what a file system says of its own workings. Files are numbered in the order
 * in which the run's processes come across them, so two numbers are equal only for one file. */
#ifndef IRGRIND_PLUGIN_PIN_INODES_H
#define IRGRIND_PLUGIN_PIN_INODES_H

#include "pin/task.h"

/* Call in the first program. */
void inodes_start(void);

/* Finds out whether the call would remove a file, whose real number may then be used again. */
void inodes_before_call(SyscallState *call);

/* Follows a successful call, and replaces the numbers that it reported. */
void inodes_after_call(const SyscallState *call, Word result);

#endif
