/* State that all processes of a run share, in a memfd that they inherit. If that cannot be made,
 * writes do nothing and reads give zeros. */
#ifndef IRGRIND_PLUGIN_UTIL_SHARED_STATE_H
#define IRGRIND_PLUGIN_UTIL_SHARED_STATE_H

#include "util/common.h"

/* Makes the file, if it is not there yet. Call before a fork or an exec. */
void shared_state_create(void);

/* Says whether the file survives an exec. Returns its descriptor, or -1. */
Int shared_state_keep_across_exec(Bool keep);

/* Takes over the descriptor, or -1, that survived an exec. */
void shared_state_adopt(Int descriptor);

/* Publishes that the pattern with that index has matched, or learns whether it has elsewhere. */
void shared_state_sync_match(UInt pattern, Bool *matched);

/* What the clock lever's clocks said when a process ended. */
typedef struct {
    ULong time, cpu_time;
} ProcessTimes;

/* Publishes this process's times, for its parent. */
void shared_state_set_times(ProcessTimes times);

/* The times that a child published, or zeros. */
ProcessTimes shared_state_times(Int pid);

/* Sets the time at which a process last sent something. */
void shared_state_set_message_time(ULong time);

/* That time, or 0. */
ULong shared_state_message_time(void);

#endif
