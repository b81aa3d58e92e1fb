#include "engine/direct/direct_engine.h"

void direct_start(void)
{
}

void direct_finish(void)
{
}

Bool direct_takes(Addr address)
{
    (void)address;
    return False;
}

void direct_emit_entry(IRSB *out, Addr address, const VexGuestLayout *layout)
{
    (void)out, (void)address, (void)layout;
    tl_assert(0);
}

void direct_start_thread(ThreadId tid)
{
    (void)tid;
}

void direct_note_unmapping(Addr start, SizeT size)
{
    (void)start, (void)size;
}

void direct_note_writable(Addr start, SizeT size)
{
    (void)start, (void)size;
}

void direct_correct_counts(Thread *thread)
{
    (void)thread;
}
