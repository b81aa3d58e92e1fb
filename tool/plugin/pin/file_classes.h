/* Whose dates matter. The dates lever keeps the order of ordinary files alone, so that neither the
 * day on which a machine was set up nor what else it is doing moves their stand-ins. */
#ifndef IRGRIND_PLUGIN_PIN_FILE_CLASSES_H
#define IRGRIND_PLUGIN_PIN_FILE_CLASSES_H

#include "pin/file_calls.h"

typedef enum {
    FILE_ORDINARY,
    FILE_INSTALLED, /* the system's programs, libraries and settings */
    FILE_UNDATED,   /* streams, the run's output, the kernel's files, and folders that all use */
} FileClass;

/* Whether it is a pipe, a socket or a device such as a terminal. */
Bool file_is_stream(const FileStatus *status);

/* The class of the file on which the call has reported `status`. */
FileClass file_class_of(const Syscall *call, const FileStatus *status);

#endif
