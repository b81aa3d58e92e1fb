/* Which signals come at a repeatable point, and which restart the call that they interrupt. */
#ifndef IRGRIND_PLUGIN_PIN_SIGNALS_H
#define IRGRIND_PLUGIN_PIN_SIGNALS_H

#include "pin/task.h"

/* Notes the run as unpinned if the call signals another process. */
void signals_before_call(const Syscall *call);

/* Follows a successful call that set a handler, sent a signal or accepted one. */
void signals_after_call(const Task *task, Word result);

/* Says whether the signal is known to be pending, so that it will come at a repeatable point. */
void signals_expect(Int signal, Bool is_pending);

/* Notes the run as unpinned, unless the signal was expected or an instruction caused it. */
void signals_note_arrival(Int signal);

/* Whether the signal's handler has SA_RESTART. */
Bool signals_restart(Int signal);

#endif
