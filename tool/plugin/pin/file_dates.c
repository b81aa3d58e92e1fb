/* The disk keeps real dates. A log that the processes share says from which real date on each of
 * the program's dates holds. The kernel stamps files with a clock that ticks every few
 * milliseconds, so a new date must wait for a new tick: only then does every stamp fall on one side
 * of it, in every run. To make such waits rare, changes that follow each other closely share a
 * date.
 *
 * Of the shared values, `current` is the date that the program's changes get and `used` the time of
 * its last change. `logged` is the log's last date, and `real_end` the last real date that this
 * covers. */
#include "pin/file_dates.h"

#include "options/options.h"
#include "pin/bytecode.h"
#include "pin/file_classes.h"
#include "pin/old_dates.h"
#include "pin/unpinned.h"
#include "util/pairmap.h"

/* A change gets a new date after such a pause, when the current one is that old, or in a new
 * second. */
#define PAUSE (4 * MILLISECOND)
#define MAX_AGE (100 * MILLISECOND)

static void log_date(ULong real_date, ULong date)
{
    publish_record((SharedRecord){RECORD_DATE, .real_date = real_date, .date = date});
    shared_values->dates.logged = date;
    shared_values->dates.real_end = real_date;
}

void file_dates_start(void)
{
    shared_values->dates.real_start = clock_real(VKI_CLOCK_REALTIME);
    log_date(shared_values->dates.real_start, options.start_time * SECOND);
}

static Bool changes_date(const Syscall *call)
{
    return file_call_changes(call) &&
           !((options.levers & LEVER_DATES) && file_call_writes_output(call));
}

/* Returns that tick. The wait has a limit, in case the host's clock was set back. */
static ULong await_tick_after(ULong real_date)
{
    const struct vki_timespec step = timespec_of(MILLISECOND / 2);
    for (UInt i = 0; i < 100 && clock_real(CLOCK_REALTIME_COARSE) <= real_date; i++)
        SYSCALL(nanosleep, (Addr)&step);
    return clock_real(CLOCK_REALTIME_COARSE);
}

void file_dates_before_call(const Syscall *call)
{
    if (!changes_date(call))
        return;
    if (!(options.levers & LEVER_CLOCK)) {
        await_tick_after(shared_values->dates.real_start);
        return;
    }
    const ULong now = MAX(clock_date(), shared_values->dates.used);
    if (now - shared_values->dates.used >= PAUSE || now - shared_values->dates.current >= MAX_AGE ||
        now / SECOND != shared_values->dates.current / SECOND)
        shared_values->dates.current = now;
    shared_values->dates.used = now;
    if (shared_values->dates.current != shared_values->dates.logged)
        log_date(await_tick_after(shared_values->dates.real_end), shared_values->dates.current);
}

/* A date that the program chooses must read back the same. */
static void log_chosen_dates(const Syscall *call)
{
    const Bool has_folder = call->number == __NR_utimensat || call->number == NR_FUTIMESAT;
    if (!has_folder && call->number != NR_UTIMES && call->number != NR_UTIME)
        return;
    const SizeT words = call->number == NR_UTIME ? 1 : 2;
    const ULong unit = call->number == __NR_utimensat ? 1 : MICROSECOND;
    for (UInt i = 0; i < 2; i++) {
        ULong parts[2] = {0};
        if (copy_from_client(parts, call->args[has_folder ? 2 : 1] + i * words * sizeof *parts,
                             words * sizeof *parts) &&
            parts[1] < SECOND)
            publish_record((SharedRecord){RECORD_CHOSEN_DATE,
                                          .real_date = parts[0] * SECOND + parts[1] * unit});
    }
}

static Bool was_chosen(ULong stamp)
{
    static PairMap chosen;
    static SizeT replayed;
    SizeT count;
    const SharedRecord *const log = shared_state_log(RECORD_CHOSEN_DATE, &count);
    for (; replayed < count; replayed++)
        if (!pairmap_find(&chosen, NULL, log[replayed].real_date))
            pairmap_add(&chosen, NULL, log[replayed].real_date, &chosen);
    return pairmap_find(&chosen, NULL, stamp) != NULL;
}

static ULong stamp_of(const FileDate *date)
{
    return date->seconds * SECOND + date->nanoseconds;
}

static void set_date(FileDate *field, ULong date)
{
    if (field) {
        field->seconds = (Long)(date / SECOND);
        field->nanoseconds = (UInt)(date % SECOND);
    }
}

static Bool is_recent(const FileDate *field)
{
    const ULong stamp = stamp_of(field);
    return stamp >= shared_values->dates.real_start &&
           (stamp <= shared_values->dates.real_end || stamp <= clock_real(VKI_CLOCK_REALTIME));
}

/* ---- Changes during the run ---- */

static Bool follows_clock(const FileDate *field)
{
    return field && is_recent(field) && !was_chosen(stamp_of(field));
}

/* A change that no system call of the run made, such as another program's, dates from now. */
static void translate(FileDate *field)
{
    if (!follows_clock(field))
        return;
    if (stamp_of(field) > shared_values->dates.real_end)
        log_date(stamp_of(field), MAX(clock_date(), shared_values->dates.logged));
    SizeT count;
    const SharedRecord *const log = shared_state_log(RECORD_DATE, &count);
    while (count > 0 && log[count - 1].real_date > stamp_of(field))
        count--;
    if (count == 0)
        return;
    const ULong date = log[count - 1].date;
    set_date(field, date);
    /* Another process's clock may be ahead of ours. */
    if (date > clock_date())
        clock_advance_to(clock_now() + (date - clock_date()));
}

/* We follow neither reads nor what is done to streams, so those get dates that repeat. */
static void translate_all(const FileStatus *status)
{
    FileDate *const fields[] = {status->born, status->modified, status->changed};
    const ULong start = options.start_time * SECOND;
    for (SizeT i = 0; i < COUNT_OF(fields); i++) {
        if (!file_is_stream(status))
            translate(fields[i]);
        else if (follows_clock(fields[i]))
            set_date(fields[i], start);
    }
    if (follows_clock(status->accessed))
        set_date(status->accessed, MAX(start, stamp_of(status->changed)));
}

/* ---- Older dates ---- */

static void set_all(const FileStatus *status, ULong date)
{
    set_date(status->born, date);
    set_date(status->modified, date);
    set_date(status->changed, date);
    set_date(status->accessed, date);
}

/* Only the date of the last modification has a stand-in of its own. The others follow it. */
static void pin_all(Task *task, const FileStatus *status)
{
    const FileClass class = file_class_of(&task->call.requested, status);
    if (class == FILE_UNDATED) {
        set_all(status, options.start_time * SECOND);
        return;
    }
    const FileDate real = *status->modified;
    const Bool has_changed = is_recent(status->changed);
    const Bool is_new = status->born && is_recent(status->born);
    const Bool is_old = !has_changed || !(is_recent(&real) || was_chosen(stamp_of(&real)));
    const Bool keeps_access = has_changed && was_chosen(stamp_of(status->accessed));
    if (options.levers & LEVER_CLOCK)
        translate_all(status);
    if (!is_new)
        set_date(status->born, OLDEST_DATE);
    if (is_old) {
        set_date(status->modified,
                 class == FILE_INSTALLED ? OLDEST_DATE : old_date_for(stamp_of(&real)));
        bytecode_note_date(task, real.seconds, status->modified->seconds);
    }
    if (!has_changed)
        set_date(status->changed, stamp_of(status->modified));
    if (!keeps_access)
        set_date(status->accessed, stamp_of(status->changed));
}

void file_dates_after_call(Task *task)
{
    const Syscall *const call = &task->call.requested;
    const FileStatus status = file_call_status(call);
    if (status.mode && (options.levers & LEVER_DATES))
        pin_all(task, &status);
    else if (status.mode)
        translate_all(&status);
    if (!changes_date(call))
        return;
    shared_values->dates.real_end = clock_real(VKI_CLOCK_REALTIME);
    log_chosen_dates(call);
}
