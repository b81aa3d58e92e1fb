/* The clock lever's time: a nanosecond for each instruction, what system calls are charged, and
 * what the program has slept. Without the lever it is the real time. */
#ifndef IRGRIND_PLUGIN_PIN_CLOCK_H
#define IRGRIND_PLUGIN_PIN_CLOCK_H

#include "pin/pin_state.h"

#define MICROSECOND 1000ULL
#define MILLISECOND 1000000ULL
#define SECOND 1000000000ULL

/* Starts the clock, or carries on with the one from before exec. */
void clock_start(const PinState *inherited);

/* How much each weighs. Two readings only time something; with four, the first time can have
 * decided what was timed next. */
typedef enum { CLOCK_IS_READ = 1, CLOCK_INTERRUPTS = 4 } ClockUse;

/* Records that the program has read the time, or that a timer or a timeout has cut in on its work.
 * `is_counted` says that the thread in question is collecting. */
void clock_note_use(ClockUse use, Bool is_counted);

/* Whether the run's processes have done enough of that for the clock to decide how much they do,
 * at all or while they were collecting. */
Bool clock_was_watched(void);
Bool clock_was_watched_in_region(void);

/* Stores the times. */
void clock_save(PinState *state);

/* Fixes the time at which a child starts. */
void clock_before_fork(void);

/* Starts the CPU times again. The time itself goes on. */
void clock_in_forked_child(Task *self);

/* Publishes this process's times, for its parent's clock_catch_up_with. */
void clock_publish_times(void);

/* Moves on to the time at which a child ended. Returns the child's CPU time. */
ULong clock_catch_up_with(Int child, Bool is_reaped);

/* Call before sending something that another of the program's processes may receive. */
void clock_stamp_message(void);

/* Call on receiving something, which must not seem to come from the future. */
void clock_catch_up_with_messages(void);

/* Says whether any thread is in a counted region. */
void clock_set_counting(Bool is_counting);

/* Says that all that has run so far lies before a region. */
void clock_note_zero(void);

/* The program's monotonic time. Asking fixes it: see clock.c. */
ULong clock_now(void);

/* Whether that time has come, which may be NEVER. */
Bool clock_has_reached(ULong time);

/* The time of one of the program's clocks for `task`, or NEVER for one that we do not emulate. */
ULong clock_read(Int id, const Task *task);

/* Whether that clock counts CPU time. */
Bool clock_is_cpu_time(Int id);

/* The program's date. */
ULong clock_date(void);

/* The CPU time of the children that have been reaped. */
ULong clock_children_cpu_time(void);

/* Lets time pass for work that takes no instructions, so that a timed loop of it ends. */
void clock_charge(Task *task, ULong time);

/* The processor's cycle counter, which runs at 1 GHz. A helper for generated code. */
ULong clock_read_counter(void);

/* Jumps to `time`, unless that has passed. */
void clock_advance_to(ULong time);

/* Records when the call began to wait. */
void clock_note_wait_start(SyscallState *call);

/* Accounts for the time that the call has since waited for an external event. */
void clock_note_wait_end(const SyscallState *call);

/* Names the next expiry of one of the kernel's timers by both clocks, or NEVER. Once that has come,
 * the program's time runs at least as fast as real time. */
void clock_expect_timer(ULong time, ULong real_time);

/* Nanoseconds as the kernel wants them. */
static inline struct vki_timespec timespec_of(ULong time)
{
    return (struct vki_timespec){(Long)(time / SECOND), (Long)(time % SECOND)};
}

/* The reverse. */
static inline ULong nanoseconds_of(struct vki_timespec time)
{
    return time.tv_sec * SECOND + time.tv_nsec;
}

/* Nanoseconds, rounded down to microseconds. */
static inline struct vki_timeval timeval_of(ULong time)
{
    return (struct vki_timeval){(Long)(time / SECOND), (Long)(time % SECOND / MICROSECOND)};
}

#endif
