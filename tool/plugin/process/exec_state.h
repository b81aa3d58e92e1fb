/* What a program passes to the next at a traced exec. The core starts a new plugin with the same
 * command line, so the state travels as one more option, --resume-after-exec. */
#ifndef IRGRIND_PLUGIN_PROCESS_EXEC_STATE_H
#define IRGRIND_PLUGIN_PROCESS_EXEC_STATE_H

#include "pin/pin_state.h"

/* The option holds the numbers in hex, each followed by a comma, and then the strings. */
typedef struct {
    ULong parts, total, failed; /* of the Series */
    ULong is_child, in_region, shared_fd;
    PinState pins;

    const HChar *base;  /* of the Series */
    const HChar *argv0; /* which the core replaces with the program's path */
} ExecState;

/* Reads the option's value, or ends the run. The strings last as long as the process. */
ExecState exec_state_parse(const HChar *text);

/* Adds the options for the next program to the core's command line. */
void exec_state_add_options(const ExecState *state);

/* Removes them, after an exec that failed. */
void exec_state_drop_options(void);

#endif
