#include "control/client_requests.h"

#include "callstack/calls.h"
#include "callstack/charge.h"
#include "callstack/scopes.h"
#include "control/collection.h"
#include "control/monitor_commands.h"
#include "options/options.h"
#include "output/cases.h"
#include "output/dump.h"
#include "pin/pin.h"
#include "protocol/cases.h"
#include "util/client.h"
#include "util/notes.h"

#include <callgrind.h>
#include <irgrind.h>

/* Valgrind 3.19 has no cachegrind.h. */
enum { CACHEGRIND_START = 0x43470000, CACHEGRIND_STOP };

static const HChar *text_argument(UWord address)
{
    const HChar *const text = client_string(address);
    if (!text)
        note_warning("a client request passed a name that is not a readable string");
    return text ? text : "(unreadable)";
}

static void dump_labelled(Thread *thread, UWord label)
{
    HChar *const trigger = format_string("Client Request: %s", text_argument(label));
    dump_part(thread, trigger);
    VG_(free)(trigger);
}

/* Without the framework's frames, call paths start at the case. */
static void begin_case(Thread *thread, UWord label)
{
    collection_set_instrumenting(True);
    calls_discard(thread);
    collection_apply(thread);
    case_begin(text_argument(label));
    pin_after_zero(thread);
}

static Bool run_callgrind_request(Thread *thread, const UWord *arguments)
{
    switch (arguments[0]) {
    case VG_USERREQ__DUMP_STATS:
        dump_part(thread, "Client Request");
        return True;
    case VG_USERREQ__DUMP_STATS_AT:
        dump_labelled(thread, arguments[1]);
        return True;
    case VG_USERREQ__ZERO_STATS:
        dump_zero(thread);
        return True;
    case VG_USERREQ__TOGGLE_COLLECT:
        collection_toggle(thread);
        return True;
    case VG_USERREQ__START_INSTRUMENTATION:
    case VG_USERREQ__STOP_INSTRUMENTATION:
        collection_set_instrumenting(arguments[0] == VG_USERREQ__START_INSTRUMENTATION);
        return True;
    default:
        return False;
    }
}

/* Callgrind counts the block that makes a request after the request has acted. Doing the same gives
 * a benchmark the same totals under both tools. */
static Bool handle_like_callgrind(Thread *thread, const UWord *arguments)
{
    Run *const run = options.instrumenting ? request_run : NULL;
    if (run)
        charge_correction(thread, run, -1);
    const Bool handled = run_callgrind_request(thread, arguments);
    if (run)
        charge_correction(thread, run, +1);
    return handled;
}

static Bool handle_request(Thread *thread, const UWord *arguments)
{
    switch (arguments[0]) {
    case IRGRIND_REQUEST_START:
    case IRGRIND_REQUEST_STOP:
        collection_set_region(thread, arguments[0] == IRGRIND_REQUEST_START);
        return True;
    case IRGRIND_REQUEST_ZERO:
        dump_zero(thread);
        return True;
    case IRGRIND_REQUEST_DUMP:
        dump_labelled(thread, arguments[1]);
        return True;
    case IRGRIND_REQUEST_SCOPE_BEGIN:
        scopes_begin(thread, text_argument(arguments[1]));
        return True;
    case IRGRIND_REQUEST_SCOPE_END:
        scopes_end(thread);
        return True;
    case REQUEST_CASE_BEGIN:
        begin_case(thread, arguments[1]);
        return True;
    case REQUEST_CASE_END:
        case_end();
        return True;
    case CACHEGRIND_START:
    case CACHEGRIND_STOP:
        collection_set_instrumenting(arguments[0] == CACHEGRIND_START);
        return True;
    default:
        return VG_IS_TOOL_USERREQ('C', 'T', arguments[0]) && !options.as_cachegrind &&
               handle_like_callgrind(thread, arguments);
    }
}

Bool client_request_handle(ThreadId tid, UWord *arguments, UWord *result)
{
    if (arguments[0] == VG_USERREQ__GDB_MONITOR_COMMAND) {
        *result = monitor_run(tid, (const HChar *)arguments[1]);
        return (Bool)*result;
    }
    *result = 0;
    return handle_request(thread_of(tid), arguments);
}
