#include "pin/pin.h"

#include "notes.h"
#include "pin/scheduler.h"

void pin_start(const PinState *inherited)
{
    (void)inherited;
    note_inexact("this build pins nothing");
}
PinState pin_state(void)
{
    return (PinState){0};
}
void pin_before_fork(void)
{
}
void pin_in_forked_child(Thread *thread)
{
    (void)thread;
}
void pin_before_leaving(void)
{
}
void pin_thread_created(const Thread *parent, Thread *thread)
{
    (void)parent, (void)thread;
}
void pin_thread_exit(Thread *thread)
{
    (void)thread;
}
void pin_before_resume(Thread *thread)
{
    (void)thread;
}
void pin_after_pause(Thread *thread)
{
    (void)thread;
}
void pin_before_signal(Thread *thread, Int signal)
{
    (void)thread, (void)signal;
}
void pin_before_syscall(Run *run)
{
    (void)run;
}
void pin_after_syscall(Thread *thread, Word result)
{
    (void)thread, (void)result;
}
Bool scheduler_may_preempt(void)
{
    return False;
}
