/* The lines that grew, as the commands with which a GitHub workflow marks lines. */
#include "gate/formats/formats.h"

#include "base/escape.h"
#include "base/number.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_MARKS = 10, MOST_PER_MARK = 5, NAME_WIDTH = 80 }; /* GitHub shows 10 of a step's */

typedef struct {
    const Change *line; /* as the first benchmark has it */
    double share;       /* the most that it added to any benchmark's count */
    size_t order;
    StrVec benchmarks; /* a sentence for each */
} Mark;

typedef VEC(Mark) Marks;

static void add_line(Marks *marks, const Finding *finding, const Change *line)
{
    Mark *mark = NULL;
    VEC_EACH (known, marks)
        if (known->line->line[SIDE_CANDIDATE] == line->line[SIDE_CANDIDATE] &&
            strcmp(known->line->project_file, line->project_file) == 0)
            mark = known;
    if (!mark) {
        const Mark added = {line, .order = marks->count};
        VEC_PUSH(marks, added);
        mark = &marks->items[added.order];
    }
    const Cost delta = change_delta(line);
    const double share =
        number_share((uint64_t)delta, (uint64_t)finding->seeds.counts[SIDE_BASE].median);
    mark->share = share > mark->share ? share : mark->share;
    char *const function = text_shorten_name(line->function->name, NAME_WIDTH);
    strvec_add(&mark->benchmarks, "%s: %s instructions (%s of the benchmark), in %s", finding->name,
               number_delta(delta).text, number_change(share).text, function);
    free(function);
}

static void add_finding(Marks *marks, const Finding *finding)
{
    VEC_EACH (detail, &finding->growth.details.functions) {
        for (size_t i = 0; i < growth_count_lines(detail); i++) {
            const Change *const line = &detail->lines.items[i];
            if (line->project_file && line->line[SIDE_CANDIDATE] && line->text &&
                change_delta(line) > 0)
                add_line(marks, finding, line);
        }
    }
}

/* Writes a value in which neither a command nor one of `special` can start. */
static void write_escaped(FILE *out, const char *text, const char *special)
{
    char *const printable = escape_copy(ESCAPE_TERMINAL, text);
    for (const char *at = printable; *at; at++)
        fprintf(out, strchr(special, *at) ? "%%%02X" : "%c", *at);
    free(printable);
}

static void write_mark(FILE *out, const Mark *mark)
{
    fputs("::warning file=", out);
    write_escaped(out, mark->line->project_file, "%:,");
    fprintf(out,
            ",line=%" PRIu32 ",title=This line costs more::", mark->line->line[SIDE_CANDIDATE]);
    for (size_t i = 0; i < mark->benchmarks.count && i < MOST_PER_MARK; i++) {
        fputs(i ? "%0A" : "", out);
        write_escaped(out, mark->benchmarks.items[i], "%");
    }
    if (mark->benchmarks.count > MOST_PER_MARK)
        fprintf(out, "%%0A(%zu more)", mark->benchmarks.count - MOST_PER_MARK);
    putc('\n', out);
}

static int by_share(const void *left, const void *right)
{
    const Mark *const a = left, *const b = right;
    return a->share != b->share ? COMPARE(b->share, a->share) : COMPARE(a->order, b->order);
}

void verdict_write_github_annotations(const Verdict *verdict, VerdictStyle style, FILE *out)
{
    (void)style;
    Marks marks = {0};
    VEC_EACH (finding, &verdict->findings)
        if (finding->outcome == OUTCOME_REGRESSED)
            add_finding(&marks, finding);
    VEC_SORT(&marks, by_share);
    VEC_EACH (mark, &marks) {
        if (mark - marks.items < MOST_MARKS)
            write_mark(out, mark);
        strvec_free(&mark->benchmarks);
    }
    free(marks.items);
}
