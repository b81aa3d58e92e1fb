/* A date must get its stand-in before the later ones are known. So each goes between those of its
 * neighbours so far: into their second if it is close to them, as the files of one checkout are, or
 * else into one of its own. */
#include "pin/old_dates.h"

#include "pin/unpinned.h"

/* Halving each gap would leave no room after thirty rising dates. So a place is a fraction, and a
 * new one is the mediant of its neighbours, as in a Stern-Brocot tree. */
typedef struct {
    ULong value, denominator;
} Place;

typedef struct {
    Long real;
    Place second, nanosecond;
} Date;

/* From 2004 to 2020, and always nine digits. */
static const Place before_seconds = {OLDEST_DATE / SECOND, 1}, after_seconds = {1600000000, 1};
static const Place before_nanoseconds = {SECOND / 10, 1}, after_nanoseconds = {SECOND, 1};

static ARRAY(Date) dates; /* in order */

/* False if there is no room. */
static Bool place_between(Place low, Place high, Place *place)
{
    const ULong gap = high.value - low.value, denominator = low.denominator + high.denominator;
    if (gap < 2)
        return False;
    const ULong step = gap * high.denominator / denominator;
    *place = (Place){low.value + MIN(MAX(step, 1), gap - 1), MIN(denominator, SECOND)};
    return True;
}

/* The index of the first date that is not earlier. */
static SizeT index_of(Long real)
{
    SizeT low;
    BINARY_SEARCH(low, dates.count, dates.items[low].real < real);
    return low;
}

/* Whether the neighbour's second could take that date too, and still span less than a real one. */
static Bool has_room(const Date *neighbour, Long real)
{
    const Bool is_earlier = neighbour->real < real;
    const SizeT too_far = is_earlier ? index_of(real - (Long)SECOND + 1) - 1 /* may wrap around */
                                     : index_of(real + (Long)SECOND);
    return (ULong)(is_earlier ? real - neighbour->real : neighbour->real - real) < SECOND &&
           (too_far >= dates.count || dates.items[too_far].second.value != neighbour->second.value);
}

static void note_crowding(void)
{
    note_unpinned("the program saw too many files' dates for the lever `dates` to keep them apart");
}

/* Either neighbour may be NULL. */
static Place choose_second(const Date *before, const Date *after, Long real)
{
    if (before &&
        (has_room(before, real) || (after && before->second.value == after->second.value)))
        return before->second;
    if (after && has_room(after, real))
        return after->second;
    Place second = before ? before->second : after ? after->second : before_seconds;
    if (!place_between(before ? before->second : before_seconds,
                       after ? after->second : after_seconds, &second))
        note_crowding();
    return second;
}

static Place nanosecond_in(Place second, const Date *neighbour, Place otherwise)
{
    return neighbour && neighbour->second.value == second.value ? neighbour->nanosecond : otherwise;
}

static Bool is_known(SizeT index, Long real)
{
    return index < dates.count && dates.items[index].real == real;
}

static void add(Long real)
{
    const SizeT index = index_of(real);
    if (is_known(index, real))
        return;
    const Date *const before = index > 0 ? &dates.items[index - 1] : NULL;
    const Date *const after = index < dates.count ? &dates.items[index] : NULL;
    const Place second = choose_second(before, after, real);
    Date date = {real, second, nanosecond_in(second, before, before_nanoseconds)};
    if (!place_between(date.nanosecond, nanosecond_in(second, after, after_nanoseconds),
                       &date.nanosecond))
        note_crowding();

    ARRAY_PUSH(&dates, date);
    Date *const slot = &dates.items[index];
    VG_(memmove)(slot + 1, slot, (dates.count - 1 - index) * sizeof date);
    *slot = date;
}

/* NEVER if no process has come across it. */
static ULong find(Long real)
{
    static SizeT replayed;
    SizeT count;
    const SharedRecord *const log = shared_state_log(RECORD_OLD_DATE, &count);
    while (replayed < count)
        add((Long)log[replayed++].real_date);
    const SizeT index = index_of(real);
    return is_known(index, real)
               ? dates.items[index].second.value * SECOND + dates.items[index].nanosecond.value
               : NEVER;
}

ULong old_date_for(ULong real_date)
{
    if (find((Long)real_date) == NEVER)
        publish_record((SharedRecord){RECORD_OLD_DATE, .real_date = real_date});
    const ULong date = find((Long)real_date);
    return date == NEVER ? real_date : date;
}
