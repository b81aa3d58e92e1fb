#include "diff/line_pairing.h"

#include "os/git_diff.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/param.h>

/* A diff keeps order, so each further one finds another set of lines that moved. */
enum { MOST_MOVES = 3 };

/* In a larger hunk, the product of its sizes, no line is taken to have been edited. */
enum { LARGEST_EDIT = 250 * 1000 };

typedef struct {
    StrVec lines[SIDES];       /* without white space */
    uint32_t *partners[SIDES]; /* of each, or NO_ID */
} Pairer;

typedef VEC(uint32_t) Indexes;

static void join(const Pairer *pairer, uint32_t base, uint32_t candidate)
{
    pairer->partners[SIDE_BASE][base] = candidate;
    pairer->partners[SIDE_CANDIDATE][candidate] = base;
}

static Indexes unpaired_in(const Pairer *pairer, Side side, const Hunk *hunk)
{
    Indexes unpaired = {0};
    for (uint32_t i = 0, line = hunk->first[side];
         i < hunk->count[side] && line < pairer->lines[side].count; i++, line++)
        if (pairer->partners[side][line] == NO_ID)
            VEC_PUSH(&unpaired, line);
    return unpaired;
}

/* Pairs what a diff of the lines that are still unpaired finds unchanged, and counts that. Gives
 * the rest as `hunks` of those lines. */
static bool pair_unchanged(const Pairer *pairer, Hunks *hunks, size_t *count)
{
    Indexes left[SIDES];
    StrVec lists[SIDES] = {0}; /* they borrow their lines */
    for (Side side = 0; side < SIDES; side++) {
        left[side] = unpaired_in(pairer, side, &(Hunk){.count = {UINT32_MAX, UINT32_MAX}});
        VEC_EACH (line, &left[side])
            VEC_PUSH(&lists[side], pairer->lines[side].items[*line]);
    }
    Error ignored;
    const bool ok =
        !left[SIDE_BASE].count || !left[SIDE_CANDIDATE].count || git_diff(hunks, lists, &ignored);
    *count = 0;
    for (size_t b = 0, c = 0, next = 0;
         ok && b < left[SIDE_BASE].count && c < left[SIDE_CANDIDATE].count;) {
        if (next < hunks->count && b == hunks->items[next].first[SIDE_BASE]) {
            b += hunks->items[next].count[SIDE_BASE];
            c += hunks->items[next++].count[SIDE_CANDIDATE];
        } else {
            join(pairer, left[SIDE_BASE].items[b++], left[SIDE_CANDIDATE].items[c++]);
            ++*count;
        }
    }
    for (Side side = 0; side < SIDES; side++) {
        free(lists[side].items);
        free(left[side].items);
    }
    return ok;
}

/* The bytes that two lines share at their ends; 0 unless that is half of the shorter. */
static size_t likeness(const char *a, const char *b)
{
    const size_t a_length = strlen(a), b_length = strlen(b), shorter = MIN(a_length, b_length);
    size_t head = 0, tail = 0;
    while (head < shorter && a[head] == b[head])
        head++;
    while (head + tail < shorter && a[a_length - 1 - tail] == b[b_length - 1 - tail])
        tail++;
    return 2 * (head + tail) >= shorter ? head + tail : 0;
}

/* The one of `others` that is most like a line of `side`, or NO_ID. */
static uint32_t most_alike(const Pairer *pairer, Side side, uint32_t line, const Indexes *others)
{
    uint32_t best = NO_ID;
    size_t most = 0;
    VEC_EACH (other, others) {
        if (pairer->partners[!side][*other] != NO_ID)
            continue;
        const size_t shared =
            likeness(pairer->lines[side].items[line], pairer->lines[!side].items[*other]);
        if (shared > most) {
            most = shared;
            best = *other;
        }
    }
    return best;
}

/* Two lines of a hunk are one that was edited if each is the most like the other. */
static void pair_edited(const Pairer *pairer, const Hunk *hunk)
{
    if ((uint64_t)hunk->count[SIDE_BASE] * hunk->count[SIDE_CANDIDATE] > LARGEST_EDIT)
        return;
    const Indexes base = unpaired_in(pairer, SIDE_BASE, hunk);
    const Indexes candidate = unpaired_in(pairer, SIDE_CANDIDATE, hunk);
    VEC_EACH (line, &base) {
        const uint32_t other = most_alike(pairer, SIDE_BASE, *line, &candidate);
        if (other != NO_ID && most_alike(pairer, SIDE_CANDIDATE, other, &base) == *line)
            join(pairer, *line, other);
    }
    if (base.count == 1 && candidate.count == 1)
        join(pairer, base.items[0], candidate.items[0]);
    free(base.items);
    free(candidate.items);
}

static char *without_space(const char *line)
{
    char *const copy = mem_strdup(line), *end = copy;
    for (; *line; line++)
        if (!isspace((unsigned char)*line))
            *end++ = *line;
    *end = '\0';
    return copy;
}

uint32_t *lines_pair(const SourceLines *const lines[SIDES])
{
    Pairer pairer = {0};
    for (Side side = 0; side < SIDES; side++) {
        VEC_EACH (line, lines[side])
            VEC_PUSH(&pairer.lines[side], without_space(*line));
        pairer.partners[side] = mem_alloc(lines[side]->count, sizeof(uint32_t));
        memset(pairer.partners[side], 0xff, lines[side]->count * sizeof(uint32_t));
    }
    Hunks edits = {0}, rest = {0};
    size_t paired;
    const bool ok = pair_unchanged(&pairer, &edits, &paired);
    for (int move = 0; move < MOST_MOVES && paired; move++, rest.count = 0)
        pair_unchanged(&pairer, &rest, &paired);
    VEC_EACH (hunk, &edits)
        pair_edited(&pairer, hunk);

    free(edits.items);
    free(rest.items);
    for (Side side = 0; side < SIDES; side++)
        strvec_free(&pairer.lines[side]);
    free(pairer.partners[SIDE_CANDIDATE]);
    if (ok)
        return pairer.partners[SIDE_BASE];
    free(pairer.partners[SIDE_BASE]);
    return NULL;
}
