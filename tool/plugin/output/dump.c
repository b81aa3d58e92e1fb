#include "output/dump.h"

#include "callstack/calls.h"
#include "callstack/scopes.h"
#include "callstack/syscall_counts.h"
#include "config.h"
#include "count/heap_blocks.h"
#include "options/options.h"
#include "output/callgrind_writer.h"
#include "output/event_columns.h"
#include "output/extension_writer.h"
#include "output/file_names.h"
#include "output/out_file.h"
#include "pin/pin.h"
#include "simulate/batches.h"
#include "util/notes.h"

#include <pub_tool_clientstate.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcproc.h>

static Series series;
static ULong event_totals[EVENT_KINDS];

static Bool finish_file(const HChar *path)
{
    const Int error = out_file_close();
    if (error) {
        print_message("error: cannot write the profile %s: %s", path, out_file_error_text(error));
        series.failed = True;
    }
    return !error;
}

Bool dump_start(Series start)
{
    series = start;
    VG_(memset)(event_totals, 0, sizeof event_totals);
    out_file_open(series.base, options.combine_dumps && series.parts > 0);
    return finish_file(series.base);
}

const Series *dump_series(void)
{
    return &series;
}

const ULong *dump_events(void)
{
    return event_totals;
}

static void put_argument(const HChar *argument)
{
    put_char(' ');
    for (; *argument; argument++) {
        if (*argument == '\\' || *argument == '\n')
            put_text(*argument == '\n' ? "\\n" : "\\\\");
        else
            put_char(name_printable(*argument));
    }
}

static void put_command(void)
{
    put_argument(VG_(args_the_exename));
    for (Word i = 0; i < VG_(sizeXA)(VG_(args_for_client)); i++)
        put_argument(*(const HChar **)VG_(indexXA)(VG_(args_for_client), i));
}

static void put_sums(const HChar *key, const Snapshot *snapshot)
{
    put_text(key);
    put_costs(snapshot->total, snapshot->events);
    put_char('\n');
}

static void put_preamble(void)
{
    put_format("# callgrind format\nversion: 1\ncreator: irgrind-" PACKAGE_VERSION
               "\npid: %d\ncmd: ",
               VG_(getpid)());
    put_command();
}

static void put_header(const CounterSet *set, const Snapshot *snapshot, const HChar *trigger)
{
    put_format("\npart: %u\n", series.parts);
    if (set->number)
        put_format("thread: %u\n", set->number);
    put_text("\n\n");
    put_cache_descriptions();
    put_format("\ndesc: Timerange: Basic block %llu - %llu\ndesc: Trigger: ",
               set->blocks - snapshot->blocks, set->blocks);
    put_printable(trigger);
    put_format("\n\npositions:%s%s\n", options.dump_instr ? " instr" : "",
               options.dump_line ? " line" : "");
    put_event_names();
    put_sums("summary:", snapshot);
    put_text("\n\n");
}

static void put_as_cachegrind(const Snapshot *snapshot)
{
    put_cache_descriptions();
    put_text("cmd:");
    put_command();
    put_char('\n');
    put_event_names();
    callgrind_write_functions(snapshot);
    put_sums("summary:", snapshot);
}

static const Snapshot *take_snapshot(CounterSet *set)
{
    ULong collected = 0;
    for (Thread *thread = threads_first(); thread; thread = thread->next) {
        if (thread->counter_set != set)
            continue;
        calls_flush(thread);
        scopes_flush(thread);
        collected += thread_collected(thread) - thread->collected_at_snapshot;
        thread->collected_at_snapshot = thread_collected(thread);
    }
    return counters_take_snapshot(set, options.follow_calls ? &collected : NULL);
}

static void reset_threads(const CounterSet *set)
{
    for (Thread *thread = threads_first(); thread; thread = thread->next) {
        if (thread->counter_set != set)
            continue;
        tree_reset(&thread->contexts);
        tree_reset(&thread->scopes);
        syscall_counts_reset(thread);
        calls_flush(thread); /* marks the open frames dirty for the next part */
    }
    threads_drop_exited(set);
    heap_blocks_restart_peak();
    if (!options.simulate_outside)
        batches_clear_models();
}

static void write_part(const Thread *only, const HChar *trigger, Bool is_last)
{
    series.parts++;
    for (CounterSet *set = counter_set_after(NULL); set; set = counter_set_after(set)) {
        if (only && only->counter_set != set)
            continue;
        const Snapshot *const snapshot = take_snapshot(set);
        HChar *const path = file_name_of_part(series.base, is_last ? 0 : series.parts, set->number);
        const Bool is_empty = out_file_open(path, options.combine_dumps);
        if (options.as_cachegrind) {
            put_as_cachegrind(snapshot);
        } else {
            if (is_empty)
                put_preamble();
            put_header(set, snapshot, trigger);
            callgrind_write_functions(snapshot);
            extension_write(set, snapshot, is_last);
            put_sums("totals:", snapshot);
        }
        finish_file(path);
        VG_(free)(path);
        series.total += snapshot->total;
        events_add(event_totals, snapshot->events);
        reset_threads(set);
    }
}

void dump_part(const Thread *thread, const HChar *trigger)
{
    write_part(thread, trigger, False);
}

void dump_last_part(const HChar *trigger)
{
    write_part(NULL, trigger, True);
}

void dump_reopen_series(void)
{
    for (const CounterSet *set = counter_set_after(NULL); set; set = counter_set_after(set)) {
        HChar *const last = file_name_of_part(series.base, 0, set->number);
        HChar *const numbered = file_name_of_part(series.base, series.parts, set->number);
        VG_(rename)(last, numbered);
        VG_(free)(last);
        VG_(free)(numbered);
    }
}

void dump_zero(const Thread *thread)
{
    if (!thread || !options.separate_threads) {
        notes_zero();
        threads_take_work_beside();
    }
    for (CounterSet *set = counter_set_after(NULL); set; set = counter_set_after(set)) {
        if (!thread || thread->counter_set == set) {
            take_snapshot(set);
            reset_threads(set);
        }
    }
    if (thread)
        pin_after_zero(thread);
}
