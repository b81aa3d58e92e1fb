#include "control/monitor_commands.h"

#include "callstack/calls.h"
#include "control/collection.h"
#include "count/arcs.h"
#include "options/options.h"
#include "output/dump.h"

#include <pub_tool_gdbserver.h>

#define reply VG_(gdb_printf)

#define COMMANDS "help dump zero status instrumentation"
enum { AMBIGUOUS = -2, HELP = 0, DUMP, ZERO, STATUS, INSTRUMENTATION };

static void print_instrumentation(void)
{
    reply("instrumentation: %s\n", options.instrumenting ? "on" : "off");
}

static UInt live_threads(void)
{
    UInt count = 0;
    for (const Thread *thread = threads_first(); thread; thread = thread->next)
        count += !thread->exited;
    return count;
}

/* Each frame names a caller, and the call that it has open. The last names the running function. */
static void print_thread(const Thread *thread)
{
    const UInt tid = thread->tid;
    UInt depth = 0;
    OpenCall call;
    while (calls_describe(thread, depth, &call))
        depth++;
    reply("events-%u: %llu\nframes-%u: %u\n", tid,
          thread_collected(thread) - thread->collected_at_snapshot, tid, depth ? depth - 1 : 0);
    for (UInt i = 0; calls_describe(thread, i, &call); i++) {
        if (i > 0)
            reply("calls-%u-%u: %llu\nevents-%u-%u: %llu\n", tid, i - 1, call.calls, tid, i - 1,
                  call.inclusive);
        reply("function-%u-%u: %s\n", tid, i, call.context->name->text);
    }
}

/* The keys are callgrind's, because callgrind_control reads them. */
static void print_internal_status(ThreadId tid)
{
    print_instrumentation();
    if (!options.instrumenting)
        return;
    arcs_clear();
    ULong blocks = 0;
    ULong calls = 0;
    SizeT edges = 0;
    for (const CounterSet *set = counter_set_after(NULL); set; set = counter_set_after(set)) {
        blocks += set->blocks;
        for (UInt i = 0; i < MIN(set->array.size, run_count()); i++) {
            blocks += run_ends_block(run_at(i)) ? set->array.counters[i] : 0;
            calls += run_at(i)->end == RUN_CALLS_ITSELF ? set->array.counters[i] : 0;
        }
        for (SizeT i = 0; i < set->dirty_edges.count; i++)
            calls += set->dirty_edges.items[i]->calls;
        edges += set->edges.count;
    }
    reply("executed-bbs: %llu\nexecuted-calls: %llu\ndistinct-bbs: %u\n"
          "distinct-calls: %lu\ndistinct-functions: %u\ndistinct-contexts: %u\n"
          "events: Ir\npart: %u\nthreads:",
          blocks, calls, run_count(), edges, context_count(), context_count(),
          dump_series()->parts);
    for (const Thread *thread = threads_first(); thread; thread = thread->next)
        if (!thread->exited)
            reply(" %u", thread->tid);
    reply("\ncurrent-tid: %u\n", tid);
    for (const Thread *thread = threads_first(); thread; thread = thread->next)
        if (!thread->exited)
            print_thread(thread);
}

static Bool run_command(ThreadId tid, const HChar *line, const HChar *word, const HChar *argument)
{
    switch (word ? VG_(keyword_id)(COMMANDS, word, kwd_report_duplicated_matches) : -1) {
    case AMBIGUOUS:
        return True;
    case HELP:
        reply("\nirgrind monitor commands:\n"
              "  dump [TEXT]               write the costs so far as a part\n"
              "  zero                      forget the costs since the last part\n"
              "  status [internal]         describe the run\n"
              "  instrumentation [on|off]  show or switch instrumentation\n\n");
        return True;
    case DUMP:
        dump_part(NULL, line);
        return True;
    case ZERO:
        dump_zero(NULL);
        return True;
    case STATUS:
        if (VG_STREQ(argument, "internal"))
            print_internal_status(tid);
        else if (options.instrumenting)
            reply("%u thread(s) running.\n", live_threads());
        else
            print_instrumentation();
        return True;
    case INSTRUMENTATION:
        if (argument)
            collection_set_instrumenting(!VG_STREQ(argument, "off"));
        else
            print_instrumentation();
        return True;
    default:
        return False;
    }
}

Bool monitor_run(ThreadId tid, const HChar *line)
{
    HChar *const words = VG_(strdup)("irgrind.monitor", line);
    HChar *rest;
    const HChar *const word = VG_(strtok_r)(words, " ", &rest);
    const HChar *const argument = word ? VG_(strtok_r)(NULL, " ", &rest) : NULL;
    const Bool known = run_command(tid, line, word, argument);
    VG_(free)(words);
    return known;
}
