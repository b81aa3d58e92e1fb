#include "output/dump.h"

#include "callstack/calls.h"
#include "callstack/scopes.h"
#include "config.h"
#include "options/options.h"
#include "output/callgrind_writer.h"
#include "output/extension_writer.h"
#include "output/out_file.h"

#include <pub_tool_clientstate.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcproc.h>

static Series series;

static Bool finish_file(const HChar *path)
{
    const Int error = output_close();
    if (error) {
        complain("error: cannot write the profile %s: %s", path, output_error_text(error));
        series.failed = True;
    }
    return !error;
}

static Bool is_regular_or_absent(const HChar *path)
{
    struct vg_stat status;
    return sr_isError(VG_(stat)(path, &status)) || VKI_S_ISREG(status.mode);
}

Bool dump_start(Series start)
{
    series = start;
    output_open(series.base, options.combine_dumps && series.parts > 0);
    return finish_file(series.base);
}

const Series *dump_series(void)
{
    return &series;
}

/* `part` is 0 for the last. The caller frees the path. */
static HChar *path_of(const Ledger *ledger, UInt part)
{
    HChar number[16] = "";
    HChar thread[16] = "";
    /* Nothing belongs beside /dev/null. */
    if (!options.combine_dumps && is_regular_or_absent(series.base)) {
        if (part)
            VG_(sprintf)(number, ".%u", part);
        if (ledger->number)
            VG_(sprintf)(thread, "-%02u", ledger->number);
    }
    return format_string("%s%s%s", series.base, number, thread);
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

static void put_preamble(void)
{
    put_format("# callgrind format\nversion: 1\ncreator: irgrind-" PACKAGE_VERSION
               "\npid: %d\ncmd: ",
               VG_(getpid)());
    put_argument(VG_(args_the_exename));
    for (Word i = 0; i < VG_(sizeXA)(VG_(args_for_client)); i++)
        put_argument(*(const HChar **)VG_(indexXA)(VG_(args_for_client), i));
}

static void put_header(const Ledger *ledger, const Statement *statement, const HChar *trigger)
{
    put_format("\npart: %u\n", series.parts);
    if (ledger->number)
        put_format("thread: %u\n", ledger->number);
    put_format("\n\ndesc: I1 cache: \ndesc: D1 cache: \ndesc: LL cache: \n\n"
               "desc: Timerange: Basic block %llu - %llu\ndesc: Trigger: ",
               ledger->blocks - statement->blocks, ledger->blocks);
    put_printable(trigger);
    put_format("\n\npositions:%s%s\nevents: Ir\nsummary: %llu\n\n\n",
               options.dump_instr ? " instr" : "", options.dump_line ? " line" : "",
               statement->total);
}

static const Statement *settle_and_drain(Ledger *ledger)
{
    ULong collected = 0;
    for (Thread *thread = threads_first(); thread; thread = thread->next) {
        if (thread->ledger != ledger)
            continue;
        calls_settle(thread);
        scopes_settle(thread);
        collected += thread_collected(thread) - thread->collected_when_drained;
        thread->collected_when_drained = thread_collected(thread);
    }
    return ledger_drain(ledger, options.follow_calls ? &collected : NULL);
}

static void reset_threads(const Ledger *ledger)
{
    for (Thread *thread = threads_first(); thread; thread = thread->next) {
        if (thread->ledger != ledger)
            continue;
        tree_reset(&thread->contexts);
        tree_reset(&thread->scopes);
        calls_settle(thread); /* lists the open frames for the next part */
    }
    threads_forget_exited(ledger);
}

static void write_part(const Thread *only, const HChar *trigger, Bool is_last)
{
    series.parts++;
    for (Ledger *ledger = ledger_after(NULL); ledger; ledger = ledger_after(ledger)) {
        if (only && only->ledger != ledger)
            continue;
        const Statement *const statement = settle_and_drain(ledger);
        HChar *const path = path_of(ledger, is_last ? 0 : series.parts);
        if (output_open(path, options.combine_dumps))
            put_preamble();
        put_header(ledger, statement, trigger);
        body_write(statement);
        extension_write(ledger, statement, is_last);
        put_format("totals: %llu\n", statement->total);
        finish_file(path);
        VG_(free)(path);
        series.total += statement->total;
        reset_threads(ledger);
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
    for (const Ledger *ledger = ledger_after(NULL); ledger; ledger = ledger_after(ledger)) {
        HChar *const last = path_of(ledger, 0);
        HChar *const numbered = path_of(ledger, series.parts);
        VG_(rename)(last, numbered);
        VG_(free)(last);
        VG_(free)(numbered);
    }
}

void dump_zero(const Thread *thread)
{
    for (Ledger *ledger = ledger_after(NULL); ledger; ledger = ledger_after(ledger)) {
        if (!thread || thread->ledger == ledger) {
            settle_and_drain(ledger);
            reset_threads(ledger);
        }
    }
}
