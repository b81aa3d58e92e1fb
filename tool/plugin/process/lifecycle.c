#include "process/lifecycle.h"

#include "callstack/calls.h"
#include "callstack/scopes.h"
#include "options/options.h"
#include "options/patterns.h"
#include "output/cases.h"
#include "output/dump.h"
#include "output/file_names.h"
#include "output/log_summary.h"
#include "pin/initial_stack.h"
#include "pin/pin.h"
#include "process/exec_state.h"
#include "process/traced_exec.h"
#include "symbols/unmatched_patterns.h"
#include "util/client.h"
#include "util/private_core.h"
#include "util/shared_state.h"

#include <pub_tool_clientstate.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_options.h>

enum { STATUS_ERROR = 2 }; /* as for every error of the irgrind command */

static Bool is_child;
static Bool starts_in_region;
static const HChar *argv0; /* NULL in the first program */
static enum { NO_EXEC, EXEC_TRACED, EXEC_UNTRACED } pending_exec;

void process_end_thread(Thread *thread)
{
    calls_discard(thread);
    scopes_flush(thread);
    thread_exit(thread);
}

static void start_shared_state(Int inherited)
{
    UInt patterns = 0;
    for (const Pattern *pattern = patterns_first(); pattern; pattern = pattern->next)
        patterns++;
    if (patterns > 0 || options.levers || options.audit_log)
        shared_state_start(patterns, inherited);
}

static void before_fork(ThreadId tid)
{
    (void)tid;
    pin_before_fork();
}

static void in_forked_child(ThreadId tid)
{
    Thread *const self = thread_of(tid);
    self->collection.started = thread_in_region(self);
    for (Thread *thread = threads_first(); thread; thread = thread->next)
        if (thread != self && !thread->exited)
            process_end_thread(thread);
    thread_apply_collection(self);
    calls_refresh(self);
    is_child = True;
    thread_note_start(self);
    dump_zero(NULL);
    dump_start((Series){.base = file_name_base_for_child()});
    pin_in_forked_child(self);
}

void process_start(void)
{
    const ExecState state = options.resume
                                ? exec_state_parse(options.resume)
                                : (ExecState){.shared_fd = -1ULL, .base = file_name_base()};
    if (!dump_start((Series){state.base, (UInt)state.parts, state.total, state.failed != 0}))
        VG_(exit)(1);
    is_child = state.is_child != 0;
    starts_in_region = state.in_region != 0;
    argv0 = state.argv0;
    start_shared_state((Int)state.shared_fd);
    options.instrumenting |= case_is_under_way();
    pin_start(options.resume ? &state.pins : NULL);
    VG_(atfork)(before_fork, NULL, in_forked_child);
}

void process_before_first_instruction(const Thread *thread)
{
    initial_stack_prepare(thread->tid, argv0);
}

Bool process_starts_in_region(void)
{
    return starts_in_region;
}

static void prepare_traced_exec(const Thread *thread, const Syscall *exec)
{
    const HChar *const first = exec_argument(exec, 0); /* if none, the kernel adds an empty one */
    const Series *const series = dump_series();
    const ExecState state = {series->parts,
                             series->total,
                             series->failed,
                             is_child,
                             thread_in_region(thread),
                             (ULong)shared_state_keep_across_exec(True),
                             pin_state(),
                             series->base,
                             first ? first : ""};
    exec_state_add_options(&state);

    /* --trace-children-skip may leave the empty file unwritten. */
    struct vg_stat status;
    if (file_exists(series->base, &status) && VKI_S_ISREG(status.mode) && status.size == 0)
        VG_(unlink)(series->base);
}

static void publish_state(void)
{
    for (Pattern *pattern = patterns_first(); pattern; pattern = pattern->next)
        shared_state_sync_match(pattern->index, &pattern->matched);
    pin_before_exit_or_exec();
}

/* Only the first process warns, once it knows what matched in the others. */
static void write_last_part(const HChar *trigger)
{
    dump_last_part(case_trigger_or(trigger));
    if (!patterns_first())
        return;
    shared_values->has_untraced_exec |= pending_exec == EXEC_UNTRACED;
    if (!is_child && options.warn_unmatched)
        unmatched_patterns_warn(pending_exec == EXEC_UNTRACED      ? UNTRACED_SELF
                                : shared_values->has_untraced_exec ? UNTRACED_CHILD
                                                                   : UNTRACED_NONE);
}

void process_before_syscall(Thread *thread, const Syscall *call)
{
    if (call->number != __NR_execve && call->number != __NR_execveat)
        return;
    /* A search of PATH tries many names, and each would leave a part. */
    const HChar *const path = call->number == __NR_execve ? client_string(call->args[0]) : "/";
    struct vg_stat status;
    if (!path || !file_exists(path, &status))
        return;

    pending_exec = traces_children() ? EXEC_TRACED : EXEC_UNTRACED;
    publish_state();
    core_pass_on_stack_limit();
    if (pending_exec == EXEC_TRACED) {
        if (!options.as_cachegrind) /* whose one file is of the last program alone */
            dump_part(NULL, case_trigger_or("exec"));
        prepare_traced_exec(thread, call);
    } else {
        write_last_part("exec");
        if (!is_child && VG_(clo_verbosity) > 0)
            print_message(
                "counting ends at this exec, after %'llu instructions; to follow a wrapper "
                "into its program, add --trace-children=yes",
                dump_series()->total);
    }
}

void process_after_syscall(void)
{
    if (pending_exec == EXEC_TRACED) {
        exec_state_drop_options();
        shared_state_keep_across_exec(False);
    } else if (pending_exec == EXEC_UNTRACED) {
        dump_reopen_series();
    }
    pending_exec = NO_EXEC;
}

void process_finish(void)
{
    publish_state();
    write_last_part("Program termination");
    const Series *const series = dump_series();
    if (VG_(clo_verbosity) > 0)
        log_summary_print(series->total, dump_events());
    if (series->failed)
        VG_(exit)(STATUS_ERROR);
}
