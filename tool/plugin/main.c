/* Registers the tool with Valgrind's core, and passes each of the core's events to the modules that
 * care. docs/architecture.md has the map. */
#include "callstack/calls.h"
#include "callstack/scopes.h"
#include "callstack/syscall_counts.h"
#include "config.h"
#include "control/client_requests.h"
#include "control/triggers.h"
#include "count/arcs.h"
#include "engine/direct/direct_engine.h"
#include "engine/vex/faults.h"
#include "engine/vex/instrument.h"
#include "engine/vex/settings.h"
#include "engine/vex/vex_engine.h"
#include "options/options.h"
#include "output/dump.h"
#include "pin/pin.h"
#include "pin/syscalls.h"
#include "process/audit_log.h"
#include "process/lifecycle.h"
#include "process/perf_map_file.h"
#include "simulate/caches.h"
#include "simulate/system_time.h"
#include "symbols/perf_map.h"

#include <pub_tool_options.h>

const Engine *const engine = &vex_engine;

static void on_thread_created(ThreadId parent_id, ThreadId tid)
{
    const Thread *const parent = parent_id ? thread_of(parent_id) : NULL;
    Thread *const thread = thread_create(parent, tid);
    if (!parent) {
        thread->collection.started = process_starts_in_region();
        thread_apply_collection(thread);
    }
    pin_thread_created(parent, thread);
}

static void on_thread_exit(ThreadId tid)
{
    Thread *const thread = thread_of(tid);
    if (!thread)
        return;
    pin_thread_exit(thread);
    thread_fetch_name(thread);
    scopes_finish(thread);
    process_end_thread(thread);
}

static void on_resume(ThreadId tid, ULong blocks)
{
    static Bool has_begun;
    (void)blocks;
    Thread *const thread = thread_of(tid);
    if (UNLIKELY(!has_begun))
        process_before_first_instruction(thread);
    has_begun = True;
    if (options.levers)
        pin_before_resume(thread);
    thread_resume(thread);
    calls_resume(thread);
}

static void correct_counts_after_fault(Thread *thread)
{
    direct_correct_counts(thread);
    faults_count_open_run(thread);
}

static void on_pause(ThreadId tid, ULong blocks)
{
    static ULong blocks_at_dump;
    Thread *const thread = thread_of(tid);
    correct_counts_after_fault(thread);
    thread_pause(thread);
    if (options.dump_every_bb && blocks - blocks_at_dump >= (ULong)options.dump_every_bb) {
        HChar trigger[64];
        VG_(sprintf)(trigger, "--dump-every-bb=%lld", options.dump_every_bb);
        dump_part(NULL, trigger);
        blocks_at_dump = blocks;
    }
    if (options.levers)
        pin_after_pause(thread);
}

static void on_signal(ThreadId tid, Int signal, Bool on_alternate_stack)
{
    Thread *const thread = thread_of(tid);
    correct_counts_after_fault(thread);
    calls_enter_signal(thread, on_alternate_stack);
    if (options.levers)
        pin_before_signal(thread, signal);
}

static void on_signal_return(ThreadId tid, Int signal)
{
    (void)signal;
    calls_leave_signal(thread_of(tid));
}

static void before_object_unmap(Object *object)
{
    functions_before_unmap(object);
    runs_before_unmap(object);
    arcs_clear_with_sites();
}

static void on_unmap(Addr start, SizeT size)
{
    direct_note_unmapping(start, size);
    objects_unmap(start, size, before_object_unmap);
    perf_map_remove((Span){start, start + size});
}

/* A mapping may replace another without unmapping it. */
static void on_map(Addr start, SizeT size, Bool readable, Bool writable, Bool executable,
                   ULong debug_info)
{
    (void)readable, (void)writable, (void)executable, (void)debug_info;
    on_unmap(start, size);
}

static void on_protect(Addr start, SizeT size, Bool readable, Bool writable, Bool executable)
{
    if (!readable || !executable)
        direct_note_unmapping(start, size);
    else if (writable)
        direct_note_writable(start, size);
}

static void on_remap(Addr from, Addr to, SizeT size)
{
    (void)from;
    on_unmap(to, size);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the core sets the type
static void before_syscall(ThreadId tid, UInt number, UWord *arguments, UInt count)
{
    (void)count;
    Syscall call = {.number = number};
    VG_(memcpy)(call.args, arguments, sizeof call.args);
    if (!options.levers) /* which may make several of one, and so count it themselves */
        syscall_counts_add(thread_of(tid), number);
    faults_before_syscall(&call);
    perf_map_before_syscall(&call);
    audit_before_syscall(options.levers ? pin_effective_call(thread_of(tid), &call) : &call);
    process_before_syscall(thread_of(tid), &call);
    system_time_before_call(thread_of(tid));
}

// NOLINTNEXTLINE(readability-non-const-parameter): the core sets the type
static void after_syscall(ThreadId tid, UInt number, UWord *arguments, UInt count, SysRes result)
{
    (void)count;
    Thread *const thread = thread_of(tid);
    Syscall call = {.number = number};
    VG_(memcpy)(call.args, arguments, sizeof call.args);
    const Word value = sr_isError(result) ? -(Word)sr_Err(result) : (Word)sr_Res(result);
    audit_after_syscall(number, result);
    process_after_syscall();
    if (number == __NR_prctl)
        thread_fetch_name(thread);
    if (options.levers)
        pin_after_syscall(thread, value);
    perf_map_after_syscall(&call, value);
    system_time_after_call(thread);
}

static void on_thread_start(ThreadId tid)
{
    thread_note_start(thread_of(tid));
    direct_start_thread(tid);
    audit_start();
}

static void start(void)
{
    options_finish();
    events_start();
    caches_start();
    vex_finish_settings();
    direct_start();
    triggers_start();
    process_start();
}

static void finish(Int status)
{
    (void)status;
    direct_finish();
    audit_finish();
    process_finish();
}

static void register_tool(void)
{
    options_start();
    VG_(details_name)("irgrind");
    VG_(details_version)(PACKAGE_VERSION);
    VG_(details_description)("an exact instruction counter");
    VG_(details_copyright_author)("Copyright (C) 2026, and GNU GPL'd, by the irgrind authors.");
    VG_(details_bug_reports_to)("the irgrind project");
    VG_(details_avg_translation_sizeB)(220); /* sizes the code cache; python3 averages 180 to 200 */

    VG_(basic_tool_funcs)(start, instrument, finish);
    VG_(needs_command_line_options)(options_take, options_usage, options_debug_usage);
    VG_(needs_client_requests)(client_request_handle);
    VG_(needs_syscall_wrapper)(before_syscall, after_syscall);

    VG_(track_pre_thread_ll_create)(on_thread_created);
    VG_(track_pre_thread_first_insn)(on_thread_start);
    VG_(track_pre_thread_ll_exit)(on_thread_exit);
    VG_(track_start_client_code)(on_resume);
    VG_(track_stop_client_code)(on_pause);
    VG_(track_pre_deliver_signal)(on_signal);
    VG_(track_post_deliver_signal)(on_signal_return);
    VG_(track_new_mem_mmap)(on_map);
    VG_(track_die_mem_munmap)(on_unmap);
    VG_(track_change_mem_mprotect)(on_protect);
    VG_(track_copy_mem_remap)(on_remap);
    vex_set_defaults();
}

VG_DETERMINE_INTERFACE_VERSION(register_tool)
