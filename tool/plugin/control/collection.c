#include "control/collection.h"

#include "callstack/calls.h"
#include "engine/vex/settings.h"
#include "options/options.h"
#include "options/patterns.h"
#include "output/dump.h"

static void apply(Thread *thread)
{
    thread_apply_collection(thread);
    calls_refresh(thread);
}

void collection_toggle(Thread *thread)
{
    thread->collection.toggled = !thread->collection.toggled;
    apply(thread);
}

void collection_set_region(Thread *thread, Bool started)
{
    thread->collection.started = started;
    thread->collection.toggled &= started;
    apply(thread);
}

void collection_set_instrumenting(Bool on)
{
    if (on == options.instrumenting)
        return;
    options.instrumenting = on;
    for (Thread *thread = threads_first(); thread; thread = thread->next) {
        if (!thread->exited) {
            calls_forget(thread);
            apply(thread);
        }
    }
    translation_discard_all();
}

static void dump_at(Thread *thread, const HChar *option, const Function *function)
{
    HChar *const trigger = format_string("%s=%s", option, function->plain.name->text);
    dump_part(thread, trigger);
    VG_(free)(trigger);
}

static void cross_boundary(Thread *thread, const Function *function, Int direction)
{
    if (function->triggers & TRIGGER_TOGGLE)
        thread->collection.toggled = !thread->collection.toggled;
    if (function->triggers & TRIGGER_COLLECT_IN)
        thread->collection.inside += direction;
    apply(thread);
}

void triggers_enter(Thread *thread, const Function *function)
{
    patterns_mark_matched(function->plain.name->text);
    if (function->triggers & TRIGGER_DUMP_BEFORE)
        dump_at(thread, "--dump-before", function);
    else if (function->triggers & TRIGGER_ZERO_BEFORE)
        dump_zero(thread);
    cross_boundary(thread, function, +1);
}

void triggers_leave(Thread *thread, const Function *function, Bool returned)
{
    if (returned && (function->triggers & TRIGGER_DUMP_AFTER))
        dump_at(thread, "--dump-after", function);
    cross_boundary(thread, function, -1);
}
