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
#include "pin/clock.h"
#include "pin/file_calls.h"
#include "pin/timeouts.h"
#include "pin/unpinned.h"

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
    log_date(clock_real(VKI_CLOCK_REALTIME), clock_date());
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
    if (!file_call_changes(call))
        return;
    const ULong now = MAX(clock_date(), shared_values->dates.used);
    if (now - shared_values->dates.used >= PAUSE || now - shared_values->dates.current >= MAX_AGE ||
        now / SECOND != shared_values->dates.current / SECOND)
        shared_values->dates.current = now;
    shared_values->dates.used = now;
    if (shared_values->dates.current != shared_values->dates.logged)
        log_date(await_tick_after(shared_values->dates.real_end), shared_values->dates.current);
}

/* A date that the program chooses must read back the same, even if the real clock passes it. */
static void log_chosen_dates(Addr pair)
{
    const ULong real_now = clock_real(VKI_CLOCK_REALTIME), day = 86400 * SECOND;
    for (UInt i = 0; i < 2; i++) {
        const ULong date = timeouts_read(pair + i * sizeof(struct vki_timespec), IN_TIMESPEC);
        if (date - (real_now - day) < 2 * day) {
            shared_values->dates.any_was_chosen = True;
            publish_record((SharedRecord){RECORD_CHOSEN_DATE, .real_date = date});
        }
    }
}

static ULong stamp_of(const FileDate *date)
{
    return date->seconds * SECOND + date->nanoseconds;
}

/* The program's date for a real one, or NEVER if that stays. */
static ULong look_up(ULong stamp)
{
    SizeT count;
    const SharedRecord *const log = shared_state_log(&count);
    if (count == 0 || stamp < log[0].real_date ||
        (stamp > shared_values->dates.real_end && stamp > clock_real(VKI_CLOCK_REALTIME)))
        return NEVER;
    ULong date = NEVER;
    while (count-- > 0 && (date == NEVER || shared_values->dates.any_was_chosen)) {
        if (log[count].kind == RECORD_CHOSEN_DATE && log[count].real_date == stamp)
            return NEVER;
        if (log[count].kind == RECORD_DATE && log[count].real_date <= stamp && date == NEVER)
            date = log[count].date;
    }
    return date;
}

static void set_date(FileDate *field, ULong date)
{
    field->seconds = (Long)(date / SECOND);
    field->nanoseconds = (UInt)(date % SECOND);
}

/* A change that no system call of the run made, such as another program's, dates from now. */
static void translate(FileDate *field)
{
    ULong date = field ? look_up(stamp_of(field)) : NEVER;
    if (date == NEVER)
        return;
    if (stamp_of(field) > shared_values->dates.real_end) {
        date = MAX(clock_date(), shared_values->dates.logged);
        log_date(stamp_of(field), date);
    }
    set_date(field, date);
    /* Another process's clock may be ahead of ours. */
    if (date > clock_date())
        clock_advance_to(clock_now() + (date - clock_date()));
}

static void set_if_recent(FileDate *field, ULong date)
{
    if (field && look_up(stamp_of(field)) != NEVER)
        set_date(field, date);
}

static void translate_all(const FileStatus *status)
{
    FileDate *const fields[] = {status->born, status->modified, status->changed};
    const Bool is_stream =
        VKI_S_ISFIFO(status->mode) || VKI_S_ISSOCK(status->mode) || VKI_S_ISCHR(status->mode);
    /* We follow neither reads nor what is done to streams, so those get dates that repeat. */
    const ULong start = options.start_time * SECOND;
    for (SizeT i = 0; i < COUNT_OF(fields); i++) {
        if (is_stream)
            set_if_recent(fields[i], start);
        else
            translate(fields[i]);
    }
    set_if_recent(status->accessed, MAX(start, stamp_of(status->changed)));
}

void file_dates_after_call(const Syscall *call)
{
    const FileStatus status = file_call_status(call);
    if (status.mode)
        translate_all(&status);
    if (!file_call_changes(call))
        return;
    shared_values->dates.real_end = clock_real(VKI_CLOCK_REALTIME);
    if (call->number == __NR_utimensat)
        log_chosen_dates(call->args[2]);
}
