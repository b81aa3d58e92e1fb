#include "pin/unpinned.h"

#include "count/threads.h"
#include "util/notes.h"

/* What one thread learns, any other may use. A thread that has just ended still stands for its
 * process, which checks for races as it exits. */
static Bool is_counting(void)
{
    Bool any_is_alive = False, any_counted = False;
    for (const Thread *thread = threads_first(); thread; thread = thread->next) {
        if (thread->collected_mask && !thread->exited)
            return True;
        any_is_alive |= !thread->exited;
        any_counted |= thread->collected_mask != 0;
    }
    return !any_is_alive && any_counted;
}

void note_unpinned(const HChar *format, ...)
{
    HChar reason[256];
    va_list arguments;
    va_start(arguments, format);
    VG_(vsnprintf)(reason, sizeof reason, format, arguments);
    va_end(arguments);
    note_reason(reason, is_counting());
}

void publish_record(SharedRecord record)
{
    if (!shared_state_append(record))
        note_unpinned("the limit on file size, or a lack of memory, kept processes from sharing "
                      "their clock");
}
