#include "control/collection.h"

#include "callstack/calls.h"
#include "options/options.h"
#include "pin/pin.h"
#include "simulate/batches.h"

void collection_apply(Thread *thread)
{
    thread_apply_collection(thread);
    calls_refresh(thread);
    pin_after_collection_change(thread);
}

void collection_toggle(Thread *thread)
{
    thread->collection.toggled = !thread->collection.toggled;
    collection_apply(thread);
}

void collection_set_region(Thread *thread, Bool started)
{
    thread->collection.started = started;
    thread->collection.toggled &= started;
    collection_apply(thread);
}

void collection_set_interval(Thread *thread, Interval interval)
{
    /* Goroutines share one, as they do the timer of a benchmark. */
    if (!(thread->goroutine ? threads_set_shared_interval(interval)
                            : thread_set_interval(thread, interval))) {
        collection_apply(thread);
        return;
    }
    for (Thread *other = threads_first(); other; other = other->next)
        if (!other->exited)
            collection_apply(other);
}

void collection_set_instrumenting(Bool on)
{
    if (on == options.instrumenting)
        return;
    options.instrumenting = on;
    batches_clear_models();
    for (Thread *thread = threads_first(); thread; thread = thread->next) {
        if (!thread->exited) {
            calls_discard(thread);
            collection_apply(thread);
        }
    }
    engine->discard_code();
}
