/* Two of the run's processes can race only while some parent has a child that it has not reaped. So
 * each parent answers for that time. All is well if no file changes, or if it has one child and
 * leaves files alone itself. The run's own output does not count, since nobody reads it back.
 *
 * Of a process outside the run we see only the effects: a lock that is taken, or a path that gives
 * a new answer although the run has changed nothing. */
#include "pin/file_races.h"

#include "pin/call_traits.h"
#include "pin/child_waits.h"
#include "pin/descriptors.h"
#include "pin/entropy.h"
#include "pin/file_calls.h"
#include "pin/unpinned.h"

/* Since the fork that ended the last time without children. */
static struct {
    ULong changes_at_start;
    Bool has_witness; /* this process has used a file, or has had two children at once */
} family;

typedef struct {
    ULong question, answer; /* hashes */
    ULong changes;          /* that the run had made by then */
} Lookup;

/* The last ones of some paths. */
static Lookup lookups[256];

static ULong folder_changes;

void file_races_start(void)
{
    family.changes_at_start = shared_values->changes.count_but_output;
    family.has_witness = True;
}

void file_races_before_fork(void)
{
    family.has_witness = children_unreaped() > 0;
    if (!family.has_witness)
        family.changes_at_start = shared_values->changes.count_but_output;
}

static void check_family(void)
{
    if (children_unreaped() > 0 && family.has_witness &&
        shared_values->changes.count_but_output != family.changes_at_start)
        note_unpinned("files or their locks changed while several processes ran, which may race");
}

/* Returns whether it was more than output. */
static Bool count_change(const Syscall *call)
{
    const Bool is_output = file_call_writes_output(call);
    shared_values->changes.count++;
    shared_values->changes.count_but_output += !is_output;
    return !is_output;
}

static Bool found_lock_taken(const Syscall *call, Word result)
{
    enum { F_UNLCK = 2 };
    const Int command = (Int)call->args[1];
    if (result == 0 && call->number == __NR_fcntl &&
        (command == VKI_F_GETLK || command == VKI_F_OFD_GETLK))
        return *(const Short *)call->args[2] != F_UNLCK;
    return result == -EAGAIN || result == -EACCES;
}

/* A link and its target may differ, so the flags are part of the question. */
static ULong hash_question(const Syscall *call, const HChar *path)
{
    const UInt flags = call->number == __NR_newfstatat || call->number == NR_FACCESSAT2
                           ? call->args[3]
                       : call->number == __NR_statx ? call->args[2]
                                                    : (UWord)call_open_flags(call);
    return entropy_hash(entropy_mix(call->number << 32 | flags) + folder_changes, path);
}

static ULong hash_answer(const Syscall *call, Word result)
{
    const FileStatus status = result == 0 ? file_call_status(call) : (FileStatus){0};
    if (!VKI_S_ISREG(status.mode))
        return result == -ENOENT;
    return entropy_mix(entropy_mix(status.storage.size) + status.modified->seconds) +
           status.modified->nanoseconds;
}

static void compare_with_last_lookup(const Syscall *call, const HChar *path, Word result)
{
    const Bool names_one_file =
        path[0] == '/' ? !starts_with(path, "/proc/self/") && !starts_with(path, "/dev/fd/")
                       : call_has(call, CALL_PATH_FIRST) || (Int)call->args[0] == VKI_AT_FDCWD;
    if (!names_one_file)
        return;
    const ULong question = hash_question(call, path), answer = hash_answer(call, result);
    const ULong changes = shared_values->changes.count;
    Lookup *const last = &lookups[question % COUNT_OF(lookups)];
    if (last->question == question && last->changes == changes && last->answer != answer)
        note_unpinned(
            "a file came, went or changed between two looks, and not by a call of the run's");
    *last = (Lookup){question, answer, changes};
}

void file_races_after_call(const Syscall *call, Word result)
{
    const HChar *const path = call_path(call);
    const Bool locks = file_call_locks(call), changes = file_call_changes(call);
    Bool uses_file = (path && *path) || locks || changes ||
                     descriptor_kind(call_transfer(call).from) == DESCRIPTOR_FILE;
    if (result >= 0 && (locks || changes))
        uses_file = count_change(call);
    else if (path && !changes)
        compare_with_last_lookup(call, path, result);

    if (locks && found_lock_taken(call, result))
        note_unpinned("the program found a file locked, and who holds it may let go at any time");
    folder_changes += call->number == __NR_chdir || call->number == __NR_fchdir;
    family.has_witness |= uses_file;
    if (uses_file || call->number == __NR_wait4 || call->number == __NR_waitid)
        check_family();
}

void file_races_before_end(void)
{
    check_family();
}
