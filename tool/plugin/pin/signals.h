/* Which signals come at a repeatable point, and which restart the call that they interrupt. */
#ifndef IRGRIND_PLUGIN_PIN_SIGNALS_H
#define IRGRIND_PLUGIN_PIN_SIGNALS_H

#include "pin/task.h"

/* Follows a successful call that set a handler, sent a signal or took one. */
void signals_after_call(const Task *task, Word result);

/* Notes the run as inexact, unless the program caused the signal itself, in this thread. */
void signals_note_arrival(Int signal);

/* Whether the signal's handler has SA_RESTART. */
Bool signals_restart(Int signal);

#endif
