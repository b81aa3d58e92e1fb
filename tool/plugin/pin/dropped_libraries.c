#include "pin/dropped_libraries.h"

#include "options/options.h"
#include "pin/unpinned.h"
#include "symbols/objects.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_libcproc.h>

/* The loader drops a library straight after it has mapped it and all that it needs. */
static Addr latest_code;

void dropped_libraries_after_call(const Syscall *call, Word result)
{
    if (call->number == __NR_mmap && call->args[2] & VKI_PROT_EXEC &&
        !(call->args[3] & VKI_MAP_ANONYMOUS))
        latest_code = options.instrumenting ? (Addr)result : 0;
}

static Bool has_run(const NSegment *segment)
{
    for (const Object *object = objects_first(); object; object = object->next)
        if (object->mapped && span_holds((Span){segment->start, segment->end + 1},
                                         object->elf.code.start + object->bias))
            return True;
    return False;
}

void dropped_libraries_before_call(const Syscall *call)
{
    const Span unmapped = {call->args[0], call->args[0] + call->args[1]};
    if (call->number != __NR_munmap || !latest_code || !span_holds(unmapped, latest_code))
        return;
    const NSegment *const segment = VG_(am_find_nsegment)(latest_code);
    const HChar *const path = segment ? VG_(am_get_filename)(segment) : NULL;
    const HChar *const binds = VG_(getenv)("LD_BIND_NOW");
    if (path && binds && *binds && options.instrumenting && VG_(strstr)(path, ".so") &&
        !has_run(segment))
        note_unpinned("%s failed to load, perhaps only since all symbols are bound at once; "
                      "try `isolate: no-binding`",
                      path);
    latest_code = 0;
}
