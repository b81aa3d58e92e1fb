#include "control/triggers.h"

#include "callstack/frames.h"
#include "control/collection.h"
#include "options/options.h"
#include "options/patterns.h"
#include "output/dump.h"

static void dump_at(Thread *thread, const HChar *option, const Function *function)
{
    static Long dumps;
    if (options.max_triggered_dumps && dumps++ >= options.max_triggered_dumps)
        return;
    HChar *const trigger = format_string("%s=%s", option, function->plain.name->text);
    dump_part(thread, trigger);
    VG_(free)(trigger);
}

static void switch_collection(Thread *thread, const Function *function, Int direction)
{
    if (function->triggers & TRIGGER_TOGGLE)
        thread->collection.toggled = !thread->collection.toggled;
    if (function->triggers & TRIGGER_COLLECT_IN)
        thread->collection.inside += direction;
    if (function->triggers & TRIGGER_COLLECT_DURING) {
        thread->collection.during += direction;
        collection_set_interval(thread,
                                thread->collection.during ? INTERVAL_OPEN : INTERVAL_OF_OTHERS);
    }
    collection_apply(thread);
}

static void on_enter(Thread *thread, const Function *function)
{
    patterns_mark_matched(function->plain.name->text);
    if (function->triggers & TRIGGER_COLLECT_UNTIL)
        collection_set_interval(thread, INTERVAL_CLOSED);
    if (function->triggers & TRIGGER_DUMP_BEFORE)
        dump_at(thread, "--dump-before", function);
    else if (function->triggers & TRIGGER_ZERO_BEFORE)
        dump_zero(thread);
    switch_collection(thread, function, +1);
}

static void on_leave(Thread *thread, const Function *function, Bool returned)
{
    if (returned && (function->triggers & TRIGGER_DUMP_AFTER))
        dump_at(thread, "--dump-after", function);
    else if (returned && (function->triggers & TRIGGER_ZERO_AFTER))
        dump_zero(thread);
    if (returned && (function->triggers & TRIGGER_COLLECT_AFTER))
        collection_set_interval(thread, INTERVAL_OPEN);
    switch_collection(thread, function, -1);
}

void triggers_start(void)
{
    frames_set_trigger_hooks((TriggerHooks){on_enter, on_leave});
}
