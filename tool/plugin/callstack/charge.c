#include "callstack/charge.h"

#include "callstack/calls.h"
#include "callstack/shadow_stack.h"
#include "callstack/work.h"
#include "options/options.h"

Run *request_run;

static void charge(Thread *thread, Run *run, Long times)
{
    if (!thread->collected_mask)
        return;
    counters_add(thread->counter_set, calls_context_of(thread, run->function), run, times);
    if (run->kind == RUN_SKIPPED) {
        Run *const site_run = calls_site_to_charge(thread, run->function)->run;
        counters_add(thread->counter_set, calls_context_of(thread, site_run->function), site_run,
                     times * run->count);
    }
    thread_refresh_counters(thread);
}

void charge_run(Run *run, Long times)
{
    charge(calls_thread(), run, times);
}

void charge_indirect_jump(const Site *site, Addr target)
{
    Function *const function = site->caller->function;
    if (function_spans(function, target))
        charge_run(
            run_of_position(RUN_JUMP, function, site->run->offset, target - function->object->bias),
            1);
}

static Run *find_event(Thread *thread, Function *function, Addr offset, Event event)
{
    Run *const counter = run_of_position(RUN_EVENT, function, offset, event);
    thread_refresh_counters(thread);
    return counter;
}

Run *charge_find_event(Thread *thread, Function *function, Addr offset, Event event)
{
    if (!function_is_skipped(function))
        return find_event(thread, function, offset, event);
    Site *const site = calls_site_to_charge(thread, function);
    if (UNLIKELY(!site->event_runs))
        site->event_runs = allocate_permanent(EVENT_KINDS * sizeof(Run *));
    if (UNLIKELY(!site->event_runs[event]))
        site->event_runs[event] = find_event(thread, site->run->function, site->run->offset, event);
    return site->event_runs[event];
}

void charge_event(Thread *thread, Run *counter, ULong amount)
{
    if (!thread->collected_mask)
        return;
    counters_add(thread->counter_set, calls_context_of(thread, counter->function), counter,
                 (Long)amount);
    if (thread->stack)
        thread->stack->events[extra_events.column[counter->target]] += amount;
}

void charge_correction(Thread *thread, Run *run, Long times)
{
    charge(thread, run, times);
    thread_add_to_clock(thread, times * run->count);
}

void charge_repeats(Thread *thread, const Run *run, Long times)
{
    const Addr start = run->offset + run->function->object->bias;
    const RepeatSurcharge surcharge = work_of_repeat(run->function, start, start + run->lengths[0]);
    if (surcharge.each_count && thread->collected_mask)
        *node_surcharge(calls_node(thread)) += times * surcharge.each_count;
}

void charge_partial_run(Thread *thread, const Run *run, Addr stopped_at)
{
    const Addr fault = stopped_at - run->function->object->bias;
    UInt done = 0;
    Addr offset = run->offset;
    while (done < run->count && offset != fault)
        offset += run->lengths[done++];
    if (done > 0 && offset == fault)
        charge_correction(
            thread,
            run_of_code(run->kind, run->function, run->offset, run->lengths, done, RUN_GOES_ON), 1);
}
