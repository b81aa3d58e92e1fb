#include "callstack/charge.h"

#include "callstack/calls.h"
#include "options/options.h"

#include <pub_tool_machine.h>

Run *counting_open_run;
Run *counting_request_run;

static void book(Thread *thread, Run *run, Long times)
{
    if (!thread->collected_mask)
        return;
    ledger_count(thread->ledger, calls_context_of(thread, run->function), run, times);
    if (run->kind == RUN_LENT) {
        Run *const borrowed = calls_borrower(thread, run->function)->borrowed;
        ledger_count(thread->ledger, calls_context_of(thread, borrowed->function), borrowed,
                     times * run->count);
    }
    thread_refresh_counters(thread);
}

void count_run(Run *run, Long times)
{
    book(calls_thread(), run, times);
}

void count_jump(const Site *site, Addr target)
{
    Function *const function = site->caller->function;
    if (function_spans(function, target))
        count_run(run_of_place(RUN_JUMP, function, site->borrowed->offset,
                               target - function->object->bias),
                  1);
}

void counting_correct(Thread *thread, Run *run, Long times)
{
    book(thread, run, times);
    thread_add_to_clock(thread, times * run->count);
}

void counting_settle_fault(Thread *thread)
{
    const Run *const run = counting_open_run;
    if (LIKELY(!run))
        return;
    counting_open_run = NULL;

    const Addr fault = VG_(get_IP)(thread->tid) - run->function->object->bias;
    UInt done = 0;
    Addr offset = run->offset;
    while (done < run->count && offset != fault)
        offset += run->lengths[done++];
    if (done > 0 && offset == fault)
        counting_correct(
            thread, run_of_code(run->kind, run->function, run->offset, run->lengths, done, False),
            1);
}
