#include "process/lifecycle.h"

#include "callstack/calls.h"
#include "callstack/scopes.h"
#include "options/options.h"
#include "options/patterns.h"
#include "output/dump.h"
#include "pin/pin.h"
#include "symbols/unmatched_patterns.h"
#include "util/client.h"
#include "util/shared_state.h"

#include <pub_tool_clientstate.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_options.h>

enum { STATUS_ERROR = 2 };

/* What a program hands to the next at a traced exec, in --resume-after-exec: these words in hex,
 * each followed by a comma, and then the series' base name. */
typedef struct {
    ULong parts, total, failed;
    ULong is_child, in_region, shared_fd;
    PinState pins;
} Handover;

static Bool is_child;
static Bool starts_in_region;
static enum { NO_EXEC, EXEC_TRACED, EXEC_UNTRACED } exec_under_way;

static const HChar *read_handover(const HChar *text, Handover *handover)
{
    ULong *const words = (ULong *)handover;
    for (SizeT i = 0; i < sizeof *handover / sizeof *words; i++) {
        HChar *end;
        words[i] = VG_(strtoull16)(text, &end);
        if (*end != ',') {
            print_message("error: --resume-after-exec is for irgrind's own use");
            VG_(exit)(1);
        }
        text = end + 1;
    }
    return text;
}

static HChar *write_handover(const Handover *handover, const HChar *base)
{
    const ULong *const words = (const ULong *)handover;
    HChar text[sizeof *handover / sizeof *words * 17 + 1];
    HChar *end = text;
    for (SizeT i = 0; i < sizeof *handover / sizeof *words; i++)
        end += VG_(sprintf)(end, "%llx,", words[i]);
    return format_string("--resume-after-exec=%s%s", text, base);
}

static Bool exists(const HChar *path, struct vg_stat *status)
{
    return !sr_isError(VG_(stat)(path, status));
}

static HChar *expand_out_file(void)
{
    return VG_(expand_file_name)("--callgrind-out-file", options.out_file);
}

static Bool out_file_has_pid(void)
{
    for (const HChar *c = options.out_file; *c; c++)
        if (c[0] == '%' && c[1] && *++c == 'p')
            return True;
    return False;
}

static const HChar *name_child_series(void)
{
    const HChar *const expanded = expand_out_file();
    struct vg_stat status;
    if (exists(expanded, &status) && !VKI_S_ISREG(status.mode))
        return expanded;
    const HChar *const own =
        out_file_has_pid() ? expanded : format_string("%s.pid%d", expanded, VG_(getpid)());
    /* Pids come round again in a long run. */
    const HChar *base = own;
    for (UInt copy = 2; exists(base, &status); copy++)
        base = format_string("%s_%u", own, copy);
    return base;
}

void process_end_thread(Thread *thread)
{
    calls_forget(thread);
    scopes_flush(thread);
    thread_exit(thread);
}

static void create_shared_state_if_needed(void)
{
    if (patterns_first() || (options.levers & LEVER_CLOCK))
        shared_state_create();
}

static void before_fork(ThreadId tid)
{
    (void)tid;
    create_shared_state_if_needed();
    pin_before_fork();
}

static void in_forked_child(ThreadId tid)
{
    Thread *const self = thread_of(tid);
    for (Thread *thread = threads_first(); thread; thread = thread->next)
        if (thread != self && !thread->exited)
            process_end_thread(thread);
    self->collection.started = thread_in_region(self);
    is_child = True;
    thread_note_start(self);
    dump_zero(NULL);
    dump_start((Series){.base = name_child_series()});
    pin_in_forked_child(self);
}

void process_start(void)
{
    Handover handover = {.shared_fd = -1ULL};
    const HChar *const base =
        options.resume ? read_handover(options.resume, &handover) : expand_out_file();
    if (!dump_start((Series){base, (UInt)handover.parts, handover.total, handover.failed != 0}))
        VG_(exit)(1);
    is_child = handover.is_child != 0;
    starts_in_region = handover.in_region != 0;
    shared_state_adopt((Int)handover.shared_fd);
    pin_start(options.resume ? &handover.pins : NULL);
    VG_(atfork)(before_fork, NULL, in_forked_child);
}

Bool process_starts_in_region(void)
{
    return starts_in_region;
}

static Bool traces_children(void)
{
    Bool traces = False;
    for (Word i = 0; i < VG_(sizeXA)(VG_(args_for_valgrind)); i++) {
        const HChar *const argument = *(const HChar **)VG_(indexXA)(VG_(args_for_valgrind), i);
        if (starts_with(argument, "--trace-children="))
            traces = ends_with(argument, "=yes");
    }
    return traces;
}

/* The next program may start in another folder, where a relative name would mean another file. */
static HChar *absolute_out_file_option(void)
{
    ARRAY(HChar) folder = {0};
    for (const HChar *c = VG_(get_startup_wd)(); c && *c; c++) {
        ARRAY_PUSH(&folder, *c);
        if (*c == '%')
            ARRAY_PUSH(&folder, '%');
    }
    ARRAY_PUSH(&folder, '\0');
    const Bool is_relative = options.out_file[0] != '/' && !starts_with(options.out_file, "%q");
    HChar *const option =
        format_string("--callgrind-out-file=%s%s%s", is_relative ? folder.items : "",
                      is_relative ? "/" : "", options.out_file);
    VG_(free)(folder.items);
    return option;
}

enum { HANDOVER_OPTIONS = 2 };

static void hand_over(const Thread *thread)
{
    const Series *const series = dump_series();
    const Handover handover = {series->parts,
                               series->total,
                               series->failed,
                               is_child,
                               thread_in_region(thread),
                               (ULong)shared_state_keep_across_exec(True),
                               pin_state()};
    const HChar *const added[HANDOVER_OPTIONS] = {absolute_out_file_option(),
                                                  write_handover(&handover, series->base)};
    for (SizeT i = 0; i < HANDOVER_OPTIONS; i++)
        VG_(addToXA)(VG_(args_for_valgrind), &added[i]);

    /* --trace-children-skip may mean that nobody comes to fill it. */
    struct vg_stat status;
    if (exists(series->base, &status) && VKI_S_ISREG(status.mode) && status.size == 0)
        VG_(unlink)(series->base);
}

static void publish_state(void)
{
    for (Pattern *pattern = patterns_first(); pattern; pattern = pattern->next)
        shared_state_sync_match(pattern->index, &pattern->matched);
    pin_before_exit_or_exec();
}

/* Only the first process warns, when it has heard from the others. */
static void write_last_part(const HChar *trigger)
{
    dump_last_part(trigger);
    if (!is_child)
        unmatched_patterns_warn();
}

void process_before_syscall(Thread *thread, const Syscall *call)
{
    if (call->number != __NR_execve && call->number != __NR_execveat)
        return;
    /* A search of PATH tries many names, and each would leave a part. */
    const HChar *const path = call->number == __NR_execve ? client_string(call->args[0]) : "/";
    struct vg_stat status;
    if (!path || !exists(path, &status))
        return;

    exec_under_way = traces_children() ? EXEC_TRACED : EXEC_UNTRACED;
    if (exec_under_way == EXEC_TRACED)
        create_shared_state_if_needed();
    publish_state();
    if (exec_under_way == EXEC_TRACED) {
        dump_part(NULL, "exec");
        hand_over(thread);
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
    if (exec_under_way == EXEC_TRACED) {
        VG_(dropTailXA)(VG_(args_for_valgrind), HANDOVER_OPTIONS);
        shared_state_keep_across_exec(False);
    } else if (exec_under_way == EXEC_UNTRACED) {
        dump_reopen_series();
    }
    exec_under_way = NO_EXEC;
}

void process_finish(void)
{
    publish_state();
    write_last_part("Program termination");
    const Series *const series = dump_series();
    if (VG_(clo_verbosity) > 0) {
        VG_(umsg)("Events    : Ir\nCollected : %llu\n\n", series->total);
        VG_(umsg)("I   refs:      %'llu\n", series->total);
    }
    if (series->failed)
        VG_(exit)(STATUS_ERROR);
}
