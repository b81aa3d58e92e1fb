#include "pin/initial_stack.h"

#include "options/options.h"
#include "pin/entropy.h"
#include "pin/processor.h"

#include <linux/auxvec.h>
#include <pub_tool_clientstate.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_machine.h>

/* Each area is a whole number of these, so that its size rarely moves what lies below it. */
enum { STRING_AREA_UNIT = 32 * 1024, VECTOR_AREA_UNIT = 8 * 1024 };

enum { RANDOM_BYTES = 16, STACK_ALIGNMENT = 16 };

#define DEBIAN_DEBUG_FOLDER "/usr/lib/debug"

typedef struct {
    UWord type, value;
} Auxiliary;

typedef ARRAY(const HChar *) Strings;

static InitialStack parts;

const InitialStack *initial_stack(void)
{
    return &parts;
}

/* ---- The environment ---- */

/* Debian's `valgrind` is a script that sets three variables. */
static Bool came_through_wrapper(void)
{
    const HChar *const path = VG_(getenv)("LD_LIBRARY_PATH");
    return path && ends_with(path, DEBIAN_DEBUG_FOLDER) && VG_(getenv)("GLIBCPP_FORCE_NEW") &&
           VG_(getenv)("GLIBCXX_FORCE_NEW");
}

static Bool is_valgrinds_preload(const HChar *entry)
{
    return starts_with(VG_(basename)(entry), "vgpreload_");
}

static Bool is_debug_folder(const HChar *entry)
{
    return VG_STREQ(entry, DEBIAN_DEBUG_FOLDER);
}

/* A variable that holds a list, less some entries. NULL if nothing is left. */
static const HChar *without_entries(const HChar *variable, Bool (*is_unwanted)(const HChar *))
{
    HChar *const copy = VG_(strdup)("irgrind.stack", variable);
    HChar *const value = VG_(strchr)(copy, '=') + 1;
    HChar *end = value;
    for (HChar *entry = value, *colon; entry; entry = colon ? colon + 1 : NULL) {
        if ((colon = VG_(strchr)(entry, ':')))
            *colon = '\0';
        if (!is_unwanted(entry)) {
            const SizeT length = VG_(strlen)(entry);
            VG_(memmove)(end, entry, length);
            end += length;
            *end++ = ':';
        }
    }
    end[-1] = '\0';
    return end > value + 1 ? copy : NULL;
}

/* The variable as it was before Valgrind was started, or NULL. */
static const HChar *original_variable(const HChar *variable, Bool is_first_program, Bool wrapped)
{
    if (starts_with(variable, "LD_PRELOAD="))
        return without_entries(variable, is_valgrinds_preload);
    if (wrapped && starts_with(variable, "LD_LIBRARY_PATH="))
        return without_entries(variable, is_debug_folder);
    const Bool is_ours = starts_with(variable, "VALGRIND_LIB=") ||
                         starts_with(variable, "VALGRIND_OPTS=") ||
                         (is_first_program && starts_with(variable, "_=")) ||
                         (wrapped && (starts_with(variable, "GLIBCPP_FORCE_NEW=") ||
                                      starts_with(variable, "GLIBCXX_FORCE_NEW=")));
    return is_ours ? NULL : variable;
}

static Strings environment_for_program(const HChar *const *variables, Bool is_first_program)
{
    const Bool cleans = (options.levers & LEVER_STACK) != 0;
    /* A traced child will not find the variable, so pass its options on the command line. */
    if (cleans && VG_(getenv)("VALGRIND_OPTS"))
        VG_(args_for_valgrind_noexecpass) = 0;

    const Bool wrapped = came_through_wrapper();
    Strings kept = {0};
    for (; *variables; variables++) {
        const HChar *const variable =
            cleans ? original_variable(*variables, is_first_program, wrapped) : *variables;
        if (variable)
            ARRAY_PUSH(&kept, variable);
    }
    return kept;
}

/* ---- The layout ---- */

typedef struct {
    UWord *vector;
    HChar *strings;
} Cursor;

static void put_bytes(Cursor *cursor, const void *bytes, SizeT size)
{
    *cursor->vector++ = (Addr)VG_(memcpy)(cursor->strings, bytes, size);
    cursor->strings += size;
}

static void put_string(Cursor *cursor, const HChar *string)
{
    put_bytes(cursor, string, VG_(strlen)(string) + 1);
}

static Span put_list(Cursor *cursor, const HChar *const *strings, SizeT count)
{
    const Addr start = (Addr)cursor->strings;
    for (SizeT i = 0; i < count; i++)
        put_string(cursor, strings[i]);
    *cursor->vector++ = 0;
    return (Span){start, (Addr)cursor->strings};
}

/* The core blanks the entries that it does not know, and their number varies with the kernel. */
static Span put_auxiliaries(Cursor *cursor, const Auxiliary *entry)
{
    const Addr start = (Addr)cursor->vector;
    do {
        if (entry->type == AT_IGNORE)
            continue;
        *cursor->vector++ = entry->type;
        if (entry->type == AT_RANDOM)
            put_bytes(cursor, (const void *)entry->value, RANDOM_BYTES);
        else if (entry->type == AT_EXECFN || entry->type == AT_PLATFORM ||
                 entry->type == AT_BASE_PLATFORM)
            put_string(cursor, (const HChar *)entry->value);
        else
            *cursor->vector++ = entry->value;
    } while (entry++->type != AT_NULL);
    return (Span){start, (Addr)cursor->vector};
}

/* The new stack lies below the old one, to which the core keeps pointers. Its vectors and its
 * strings each grow upwards from an address that depends on the seed alone. */
static void rebuild(ThreadId tid, const UWord *old, const Auxiliary *auxiliaries,
                    const void *old_strings, Bool is_first_program)
{
    const SizeT argc = old[0];
    const HChar *const *const argv = (const HChar *const *)old + 1;
    const Strings environment = environment_for_program(argv + argc + 1, is_first_program);

    const Addr top = VG_(thread_get_stack_max)(tid) + 1;
    const ULong random = entropy_mix((ULong)options.seed);
    const Addr string_area =
        top - 2 * VG_ROUNDUP(top - (Addr)old + VG_(strlen)(argv[0]), STRING_AREA_UNIT);
    const Addr strings = string_area - random % VKI_PAGE_SIZE;
    const Addr sp = string_area - VKI_PAGE_SIZE -
                    VG_ROUNDUP((Addr)old_strings - (Addr)old, VECTOR_AREA_UNIT) -
                    VG_ROUNDDN((random >> 32) % VKI_PAGE_SIZE, STACK_ALIGNMENT);

    /* The core grows the stack on a fault, but only as far as the stack pointer. */
    client_set_register(tid, arch_abi.sp, sp);
    Cursor cursor = {(UWord *)sp, (HChar *)strings};
    *cursor.vector++ = argc;
    parts.arguments = put_list(&cursor, argv, argc);
    parts.environment = put_list(&cursor, environment.items, environment.count);
    parts.auxiliaries = put_auxiliaries(&cursor, auxiliaries);
    VG_(free)(environment.items);
}

/* Returns whether that changed it. A script gets its interpreter's name there, and more arguments.
 */
static Bool restore_argv0(UWord *stack, const HChar *argv0)
{
    const Bool is_script = stack[0] != 1 + (UWord)VG_(sizeXA)(VG_(args_for_client));
    if (!argv0 || is_script || VG_STREQ(argv0, (const HChar *)stack[1]))
        return False;
    stack[1] = (Addr)argv0;
    return True;
}

/* Go on arm64 stores into a new frame before it moves the stack pointer there, which the core would
 * take for an overflow. Its runtime uses less than this of the main stack. */
static void grow_in_advance(ThreadId tid)
{
    enum { ROOM = 256 << 10 };
    const Addr sp = VG_(get_SP)(tid);
    client_set_register(tid, arch_abi.sp, sp - ROOM);
    *(volatile UChar *)(sp - ROOM) = 0;
    client_set_register(tid, arch_abi.sp, sp);
}

void initial_stack_prepare(ThreadId tid, const HChar *argv0)
{
    UWord *const old = (UWord *)VG_(get_SP)(tid);
    UWord *word = old + 1 + old[0] + 1;
    while (*word++)
        continue;
    Auxiliary *const auxiliaries = (Auxiliary *)word;
    Auxiliary *entry = auxiliaries;
    for (; entry->type != AT_NULL; entry++) {
        if (entry->type == AT_RANDOM && (options.levers & LEVER_ENTROPY))
            entropy_fill((void *)entry->value, RANDOM_BYTES);
        if (entry->type == AT_HWCAP)
            entry->value = processor_hwcap(entry->value);
    }
    /* Programs that set their title count on the strings lying one after the other. */
    if (restore_argv0(old, argv0) || (options.levers & LEVER_STACK))
        rebuild(tid, old, auxiliaries, entry + 1, !argv0);
    if (!ARCH_CALL_PUSHES)
        grow_in_advance(tid);
}
