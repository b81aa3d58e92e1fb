/* Spares the core page faults, which are a third of a short run. Most are on its tables of threads
 * and of translations. The linker's --wrap sends its calls of a function F to __wrap_F. */
#include "config.h"
#include "util/arch.h"

#include <pub_tool_threadstate.h>

#ifdef HAVE_CORE_MEMORY

enum { HUGE_PAGES = 14, POPULATE_READ = 22, POPULATE_WRITE = 23 }; /* for madvise */
enum { HEAP_BLOCK = 4 << 20 };

/* ---- Mappings ---- */

SysRes map_memory(SizeT size) __asm__("__real_vgPlain_am_mmap_anon_float_valgrind");
SysRes map_and_advise(SizeT size) __asm__("__wrap_vgPlain_am_mmap_anon_float_valgrind");

static UInt use_of_table = POPULATE_WRITE;

/* The core goes through a table at once. They lie between its heap's blocks and its code cache in
 * size. Its heap gets huge pages once it is large: until then they cost more in clearing than they
 * save. */
SysRes map_and_advise(SizeT size)
{
    enum { LARGEST_TABLE = 8 << 20, SMALL_HEAP_BLOCKS = 4 };
    static UInt heap_blocks;
    const SysRes result = map_memory(size);
    if (sr_isError(result))
        return result;
    const Bool is_table = size > HEAP_BLOCK && size <= LARGEST_TABLE;
    if (is_table || (size == HEAP_BLOCK && ++heap_blocks > SMALL_HEAP_BLOCKS))
        SYSCALL(madvise, sr_Res(result), size, HUGE_PAGES);
    if (is_table)
        SYSCALL(madvise, sr_Res(result), size, use_of_table);
    return result;
}

/* ---- Threads ----
 * The core clears a record of 7 KB for each possible thread, at two system calls each. But fresh
 * memory already says that a thread does not exist, which is all that it asks before taking one. */

UChar *VG_(get_ThreadState)(ThreadId tid);
void allocate_records(void) __asm__("__real_vgPlain_init_Threads");
void allocate_for_reading(void) __asm__("__wrap_vgPlain_init_Threads");
ThreadId clear_records(void) __asm__("__real_vgPlain_scheduler_init_phase1");
ThreadId clear_first_records(void) __asm__("__wrap_vgPlain_scheduler_init_phase1");
ThreadId take_record(void) __asm__("__real_vgPlain_alloc_ThreadState");
ThreadId clear_and_take_record(void) __asm__("__wrap_vgPlain_alloc_ThreadState");

static UInt cleared_records;

void allocate_for_reading(void)
{
    use_of_table = POPULATE_READ;
    allocate_records();
    use_of_table = POPULATE_WRITE;
}

ThreadId clear_first_records(void)
{
    enum { LEAST_RECORD = 4 << 10 };
    const UInt all = VG_N_THREADS;
    const Bool is_fresh = all >= HEAP_BLOCK / LEAST_RECORD; /* too large to share a block */
    VG_N_THREADS = cleared_records = is_fresh ? 2 : all;
    const ThreadId first = clear_records();
    VG_N_THREADS = all;
    return first;
}

/* Record 0 is never taken, and so stays clear. A record begins with its number. */
ThreadId clear_and_take_record(void)
{
    if (cleared_records < VG_N_THREADS) {
        UChar *const records = VG_(get_ThreadState)(0);
        const SizeT size = VG_(get_ThreadState)(1) - records;
        ThreadId *const record = VG_(memcpy)(records + cleared_records * size, records, size);
        *record = cleared_records++;
    }
    return take_record();
}

#endif
