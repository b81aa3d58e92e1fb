/* What the processes of one run tell each other, through a file in memory that they inherit. If it
 * cannot be made, each process knows only itself. */
#ifndef IRGRIND_PLUGIN_UTIL_SHARED_STATE_H
#define IRGRIND_PLUGIN_UTIL_SHARED_STATE_H

#include "util/common.h"

/* Makes the file, if an option needs it and it is not there yet. Call before a fork or an exec. */
void family_found(void);

/* Says whether the file survives an exec. Returns its descriptor, or -1. */
Int family_keep_across_exec(Bool keep);

/* Takes over the descriptor, or -1, that survived an exec. */
void family_adopt(Int descriptor);

/* Tells the others which patterns have matched here, and learns which have there. */
void family_share_matches(void);

/* What the clock lever's clocks said when a process ended. */
typedef struct {
    ULong time, cpu_time;
} Times;

/* Leaves this process's times for its parent. */
void family_leave_times(Times times);

/* The times that a child left, or zeros. */
Times family_times_of(Int pid);

/* Sets the time at which a process last sent something. */
void family_set_message_time(ULong time);

/* That time, or 0. */
ULong family_message_time(void);

#endif
