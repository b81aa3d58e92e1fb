#include "gate/formats/summary.h"

#include "base/number.h"
#include "gate/formats/explanation.h"
#include "render/change_table.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { USUAL_FUNCTIONS = 8, MOST_NAMES_PER_REASON = 5 };

static const OutcomeWording sections[OUTCOMES] = {
    [OUTCOME_ERROR] = {"Errors", "in error", TONE_BAD},
    [OUTCOME_REGRESSED] = {"Regressions", "regressed", TONE_BAD},
    [OUTCOME_ACCEPTED] = {"Accepted regressions", "accepted", TONE_WARN},
    [OUTCOME_IMPROVED] = {"Improvements", "improved", TONE_GOOD},
    [OUTCOME_NEW] = {"New", "new", TONE_STRONG},
    [OUTCOME_MISSING] = {"Missing from the candidate", "missing", TONE_WARN},
    [OUTCOME_WITHIN] = {"Within limits", "within limits", TONE_STRONG},
    [OUTCOME_UNCHANGED] = {"Unchanged", "unchanged", TONE_STRONG},
};

/* The findings of one outcome. */
typedef struct {
    const Finding *items;
    size_t count;
} Section;

Summary summary_new(const Verdict *verdict, Format format, VerdictStyle style, FILE *out)
{
    return (Summary){
        .document = {.out = out, .format = format, .terminal = style.terminal},
        .verdict = verdict,
        .most_rows = SIZE_MAX,
        .most_explained = SIZE_MAX,
        .most_functions = style.verbose ? 0 : USUAL_FUNCTIONS,
        .with_unchanged = style.verbose || format != FORMAT_TEXT,
    };
}

OutcomeWording summary_wording(Outcome outcome)
{
    return sections[outcome];
}

const char *summary_status(const Verdict *verdict)
{
    static const char *const names[] = {"Passed", "Failed", "Error"};
    return names[verdict->status];
}

char *summary_headline(const Verdict *verdict)
{
    StrVec parts = {0};
    if (verdict->errors.count)
        strvec_add(&parts, "not comparable");
    for (Outcome outcome = 0; outcome < OUTCOMES; outcome++)
        if (verdict->counts[outcome])
            strvec_add(&parts, "%s %s", number_count(verdict->counts[outcome]).text,
                       sections[outcome].adjective);
    char *const counts = strvec_join(&parts, ", ");
    char *const headline = mem_printf(
        "%s: %s%s%s", summary_status(verdict), parts.count ? counts : "no benchmarks",
        verdict->warnings ? " (output changed)" : "", verdict->unpinned ? " (not pinned)" : "");
    free(counts);
    strvec_free(&parts);
    return headline;
}

Tone summary_tone(const Verdict *verdict)
{
    return verdict->status == VERDICT_PASS ? TONE_GOOD : TONE_BAD;
}

static void write_omitted(Summary *summary, size_t count, size_t shown, const char *what)
{
    if (shown < count)
        document_sentence(&summary->document, TONE_DIM, "(%s more %s)",
                          number_count(count - shown).text, what);
}

static void write_sentences(Summary *summary, Tone tone, const StrVec *sentences)
{
    const size_t shown = MIN(sentences->count, summary->most_rows);
    for (size_t i = 0; i < shown; i++)
        document_sentence(&summary->document, tone, "%s", sentences->items[i]);
    write_omitted(summary, sentences->count, shown, "not shown");
}

/* A sentence for each reason, since one cause tends to touch many benchmarks. */
static void write_unpinned(Summary *summary)
{
    typedef struct {
        StrVec names;
        size_t count;
    } Affected;
    Interner reasons = {0};
    VEC(Affected) by_reason = {0};
    VEC_EACH (finding, &summary->verdict->findings) {
        VEC_EACH (reason, &finding->unpinned) {
            char *const text = mem_printf(
                "%s%s", *reason, strvec_contains(&finding->outside, *reason) ? OUTSIDE_MARK : "");
            const uint32_t id = intern_number(&reasons, text);
            free(text);
            if (id >= by_reason.count)
                VEC_PUSH(&by_reason, (Affected){0});
            if (by_reason.items[id].count++ < MOST_NAMES_PER_REASON)
                strvec_add(&by_reason.items[id].names, "%s", finding->name);
        }
    }
    StrVec sentences = {0};
    VEC_EACH (affected, &by_reason) {
        if (affected->count > affected->names.count)
            strvec_add(&affected->names, "and %zu more", affected->count - MOST_NAMES_PER_REASON);
        char *const names = strvec_join_and_free(&affected->names, ", ");
        strvec_add(&sentences, "Not pinned in %s: %s", names,
                   reasons.strings.items[sentences.count]);
        free(names);
    }
    write_sentences(summary, TONE_WARN, &sentences);
    strvec_free(&sentences);
    free(by_reason.items);
    interner_free(&reasons);
}

void summary_warnings(Summary *summary)
{
    StrVec warnings = {0};
    VEC_EACH (finding, &summary->verdict->findings)
        if (finding->likeness.warning)
            strvec_add(&warnings, "Warning: %s", finding->likeness.warning);
    write_sentences(summary, TONE_BAD, &warnings);
    strvec_free(&warnings);
}

void summary_caveats(Summary *summary)
{
    const Verdict *const verdict = summary->verdict;
    write_unpinned(summary);
    write_sentences(summary, TONE_BAD, &verdict->errors);
    StrVec mismatches = {0};
    VEC_EACH (part, &verdict->mismatches)
        strvec_add(&mismatches, "They differ in %s%s%s:\nbase:      %s\ncandidate: %s", part->key,
                   part->benchmark ? " for " : "", part->benchmark ? part->benchmark : "",
                   part->values[SIDE_BASE], part->values[SIDE_CANDIDATE]);
    if (verdict->mismatches.count && verdict->policy->allow_mismatch)
        document_sentence(
            &summary->document, TONE_WARN,
            "The fingerprints differ, which was allowed. A change may come from that and not "
            "from the code.");
    write_sentences(summary, TONE_WARN, &mismatches);
    strvec_free(&mismatches);
    write_sentences(summary, TONE_WARN, &verdict->notes);
}

static void add_range(Table *table, const Finding *finding)
{
    const SeedComparison *const seeds = &finding->seeds;
    const Spread counts = seeds->counts[finding->measured[SIDE_CANDIDATE]];
    if (seeds->seed_count == 1)
        table_blank(table);
    else if (finding_is_compared(finding))
        table_printf(table, "%s to %s", number_delta(finding->judged.delta.min).text,
                     number_delta(finding->judged.delta.max).text);
    else
        table_printf(table, "%s to %s", number_count((uint64_t)counts.min).text,
                     number_count((uint64_t)counts.max).text);
}

static void add_row(Table *table, const Finding *finding, bool with_layout, bool with_range)
{
    for (Side side = 0; side < SIDES; side++) {
        if (finding->measured[side])
            table_count(table, (uint64_t)finding->seeds.counts[side].median);
        else
            table_blank(table);
    }
    if (finding_is_compared(finding)) {
        const Tone tone =
            finding->outcome < OUTCOME_NEW ? sections[finding->outcome].tone : TONE_DIM;
        table_delta(table, finding->judged.delta.median);
        table_tone(table, tone);
        table_change(table, finding_percent(finding));
        table_tone(table, tone);
    } else {
        table_blank(table);
        table_text(table, finding->results[SIDE_CANDIDATE] ? "new" : "missing");
    }
    if (with_layout && finding_layout(finding))
        table_delta(table, finding_layout(finding));
    else if (with_layout)
        table_blank(table);
    if (with_range)
        add_range(table, finding);
    const bool is_by_other = !finding_explains_judged(finding);
    table_printf(table, "%s%s%s%s", finding->name, is_by_other ? ", by " : "",
                 is_by_other ? finding->metric : "",
                 finding->unpinned.count ? " (not pinned)" : "");
}

static void write_table(Summary *summary, Section section)
{
    const size_t shown = MIN(section.count, summary->most_rows);
    bool with_layout = false, with_range = false;
    for (size_t i = 0; i < shown; i++) {
        with_layout |= finding_layout(&section.items[i]) != 0;
        with_range |= section.items[i].seeds.seed_count > 1;
    }
    Table *const table = table_new();
    changes_add_columns(table);
    if (with_layout)
        table_column(table, "Set aside", NULL, COLUMN_NUMBER);
    if (with_range)
        table_column(table, "Range over seeds", NULL, COLUMN_NUMBER);
    table_column(table, "Benchmark", NULL, COLUMN_NAME);
    for (size_t i = 0; i < shown; i++)
        add_row(table, &section.items[i], with_layout, with_range);
    if (shown)
        document_table(&summary->document, table);
    else
        table_free(table);
    write_omitted(summary, section.count, shown, "not listed");
}

static void write_seeds(Summary *summary, const Finding *finding)
{
    SeedComparison explained = finding->seeds;
    if (!finding_explains_judged(finding))
        finding_compare_metric(finding, result_metric(finding_result(finding), finding->metric),
                               &explained);
    const SeedComparison *const seeds = &explained;
    Number numbers[SIDES][3];
    for (Side side = 0; side < SIDES; side++) {
        numbers[side][0] = number_count((uint64_t)seeds->counts[side].median);
        numbers[side][1] = number_count((uint64_t)seeds->counts[side].min);
        numbers[side][2] = number_count((uint64_t)seeds->counts[side].max);
    }
    const Number *const base = numbers[SIDE_BASE], *const candidate = numbers[SIDE_CANDIDATE];
    document_sentence(
        &summary->document, TONE_DIM,
        "Over %zu seeds, the base has median %s (%s to %s), the candidate %s (%s to %s).",
        seeds->seed_count, base[0].text, base[1].text, base[2].text, candidate[0].text,
        candidate[1].text, candidate[2].text);
}

void summary_explain(Summary *summary, const Finding *finding)
{
    write_sentences(summary, TONE_PLAIN, &finding->reasons);
    if (finding_is_compared(finding) && finding->seeds.seed_count > 1)
        write_seeds(summary, finding);
    write_sentences(summary, TONE_WARN, &finding->notes);
    const HotPath *const hot_path = &finding->hot_path;
    if (hot_path->path.count) {
        const Cost delta = cost_delta(hot_path->cost[SIDE_BASE], hot_path->cost[SIDE_CANDIDATE]);
        char *const label = mem_printf("Call path that grew most (%s):", number_delta(delta).text);
        document_path(&summary->document, label, &hot_path->path);
        free(label);
    }
    const bool is_plain = finding_explains_judged(finding) && !finding_layout(finding);
    const char *const metric = is_plain ? "" : finding->metric;
    char *const title = mem_printf("Function%s%s%s", *metric ? ", by " : "", metric,
                                   finding->seeds.seed_count > 1 ? ", under seed 0" : "");
    const ChangeLayout layout = {title, summary->most_functions, false};
    changes_write(&summary->document, &finding->functions, layout);
    free(title);
    explanation_write(&summary->document, &finding->growth, !summary->most_functions);
}

static bool is_illustrated(const Summary *summary, const Finding *finding)
{
    return summary->illustrate && finding_is_compared(finding) &&
           finding->outcome != OUTCOME_UNCHANGED && finding->outcome != OUTCOME_ERROR;
}

static void write_explanations(Summary *summary, Section section)
{
    size_t count = 0;
    for (const Finding *finding = section.items; finding < section.items + section.count;
         finding++) {
        const bool has_more =
            finding->reasons.count || finding->functions.count || is_illustrated(summary, finding);
        if (!has_more || count++ >= summary->most_explained)
            continue;
        document_heading(&summary->document, 3, TONE_STRONG, "%s", finding->name);
        summary_explain(summary, finding);
        if (is_illustrated(summary, finding))
            summary->illustrate(&summary->document, summary->verdict, finding);
    }
    write_omitted(summary, count, MIN(count, summary->most_explained), "not explained");
}

/* Adds a row for each further metric that changed, up to `room` rows; returns how many there are.
 */
static size_t add_metric_rows(Table *table, const Finding *finding, size_t room)
{
    size_t count = 0;
    const Metrics *const metrics = &finding_result(finding)->metrics;
    for (size_t i = 1; i < metrics->count; i++) {
        SeedComparison seeds;
        if (strcmp(metrics->items[i].name, METRIC_STEADY) == 0 ||
            !finding_compare_metric(finding, &metrics->items[i], &seeds) || !seeds.delta.median ||
            count++ >= room)
            continue;
        for (Side side = 0; side < SIDES; side++)
            table_count(table, (uint64_t)seeds.counts[side].median);
        table_delta(table, seeds.delta.median);
        table_change(table, seeds_percent(&seeds));
        table_printf(table, "%s: %s", finding->name, metrics->items[i].name);
    }
    return count;
}

void summary_metrics(Summary *summary, const Finding *findings, size_t count)
{
    Table *const table = table_new();
    changes_add_columns(table);
    table_column(table, "Benchmark and metric", NULL, COLUMN_NAME);
    size_t rows = 0;
    for (size_t i = 0; i < count; i++)
        rows += add_metric_rows(table, &findings[i],
                                summary->most_rows - MIN(rows, summary->most_rows));
    if (rows)
        document_heading(&summary->document, 2, TONE_STRONG, "Other metrics that changed");
    if (MIN(rows, summary->most_rows))
        document_table(&summary->document, table);
    else
        table_free(table);
    write_omitted(summary, rows, MIN(rows, summary->most_rows), "not listed");
}

/* A loosened limit matters most where it lets a change pass, so notes are never folded away. */
static void write_other_notes(Summary *summary)
{
    StrVec notes = {0};
    VEC_EACH (finding, &summary->verdict->findings) {
        if (finding->reasons.count || finding->functions.count)
            continue;
        VEC_EACH (note, &finding->notes)
            strvec_add(&notes, "%s: %s", finding->name, *note);
    }
    if (notes.count)
        document_heading(&summary->document, 2, TONE_WARN, "Notes");
    write_sentences(summary, TONE_PLAIN, &notes);
    strvec_free(&notes);
}

void summary_sections(Summary *summary)
{
    size_t first = 0;
    for (Outcome outcome = 0; outcome < OUTCOMES; first += summary->verdict->counts[outcome++]) {
        if (outcome == OUTCOME_WITHIN) {
            summary_metrics(summary, summary->verdict->findings.items,
                            summary->verdict->findings.count);
            write_other_notes(summary);
        }
        const size_t count = summary->verdict->counts[outcome];
        if (!count || (outcome == OUTCOME_UNCHANGED && !summary->with_unchanged))
            continue;
        const Section section = {&summary->verdict->findings.items[first], count};
        char *const title =
            mem_printf("%s (%s)", sections[outcome].title, number_count(count).text);
        if (outcome >= OUTCOME_WITHIN)
            document_fold(&summary->document, title);
        else
            document_heading(&summary->document, 2, sections[outcome].tone, "%s", title);
        free(title);
        if (outcome != OUTCOME_ERROR)
            write_table(summary, section);
        write_explanations(summary, section);
        if (outcome >= OUTCOME_WITHIN)
            document_unfold(&summary->document);
    }
}
