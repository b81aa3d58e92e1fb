#include "pin/regions.h"

#include "pin/clock.h"
#include "pin/scheduler.h"

static UInt counted_tasks;

void regions_update(Task *task, Bool is_counted)
{
    if (is_counted == task->is_counted)
        return;
    task->is_counted = is_counted;
    counted_tasks += is_counted ? 1 : -1;
    clock_set_counting(counted_tasks > 0);
    scheduler_swap_slices(task);
}

void regions_after_zero(Task *task)
{
    clock_note_zero();
    scheduler_renew_slices(task);
}

void regions_in_forked_child(Task *self)
{
    counted_tasks = self->is_counted;
    clock_set_counting(counted_tasks > 0);
}
